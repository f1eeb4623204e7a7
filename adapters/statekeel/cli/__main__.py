from statekeel.cli import main

main()
