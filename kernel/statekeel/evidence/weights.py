"""The detector's weights. `python -m tests.evidence.training` writes this file.

Each line has a weight, and then features that have it.
"""

from typing import Final

THRESHOLD: Final = 3
WEIGHTS: Final = """\
38 YOU>WRONG
37 NOT_这
35 WRONG/2.
33 ^YOU>>WRONG
30 WRONG/1. ^ASK>>I
28 THAT>OLD
27 よ_.
25 ASK>>I OLD/1. is_wrong
23 BUT>WRONG
22 BUT>I SAID>>BUT YOU_WRONG ^I>>THAT い_ま
21 NO,the VALUE>>VALUE ^I>>NO ^I>>NOT ^THAT>>OLD in we 不是
20 ASK>>NOT I,I I>>NOT ^I>>SAID ^NO>>BE ^YOU>>OLD
19 CHANGED/3. I,YOU NOT_在 ^BUT>>WRONG ^NO>>VALUE disagree_.
19 i_disagree not_it
18 BE>>BE I/6? NOT,BE NOT>>I NOT_it SAID>WRONG THANKS>>BUT
18 VALUE>VALUE WRONG/4. ^,WRONG ^WRONG>>WRONG im_a 的_BE 的_是
17 ASK,I NO/5. NO>>VALUE NO>>WRONG NOT_true SAID_I ^BUT>>NO
17 ^NO>>WRONG it_was used そ 住 早就 没_这
16 BE/4. CHANGED_. I>>YOU I>BE OLD>NOT SAID_过 THAT>>I THAT_BE
16 YOU/6. YOU_ASK ^,§ ^I>>YOU ^_it ^_we name not_right は 了_吧 名
16 在 过
15 ASK>I BE_VALUE BUT>THEY CHANGED>THAT I>NOT I>THAT NO>>BE
15 NOT_quite SAID_了 YOU>THEY disagree floor floor_. isnt last
15 married married_. not_quite since じ 前 说_过 这
14 ASK/5. I,NOT NOT>>VALUE NOT>I NOT>SAID NOT>YES NOT_VALUE
14 NOT_YES NO_THAT SAID>BE THAT>WRONG THEY/3. ^NOT>>YES
14 ^THAT>>ASK ^_§ ^_不是 ^the>>YOU not_exactly not_true number
14 true use その 不_在 不是_. 不是_这 叫 啊 车
13 ASK>SAID BE/3. BE_a FINE/6. I>>SAID I_BE I_NO NO>>THEY
13 NOT>>BE SAID_忆 WRONG>YOU YOU>VALUE YOU_got ^BUT>>SAID
13 ^NOT>>BE ^_そ ^ま>>WRONG address i_said its_a quite_right
13 right_. there think_youre this_BE youve § て_る ま_た 年 忆 是 的_.
13 记_忆
12 0 ASK>YOU BUT_SAID I_WRONG I_a NO>BE NO>THAT NOT_ASK NOT_I
12 NOT_right SAID_VALUE THAT/4. THAT/6. THAT>BE THAT_个 WRONG/3.
12 WRONG_. ^,名 ^BUT>>BE ^THANKS>>BUT ^WRONG>>VALUE ^_not ^_the
12 ^_名 ^名>>WRONG a_rental already_. any dont_have im_0 is
12 is_false live not_how other phone_number python remember
12 rental rental_. spelled thats the_other the_phone there_OLD
12 there_anymore work years よ 全 我_不是 那_个
11 BE>>YOU BE_on BUT>>VALUE BUT_THEY BUT_WRONG DO>>I I>>NO
11 NO,THEY NO>>I NOT_. NOT_eat NOT_exist NOT_married NOT_啊
11 THAT_WRONG VALUE/3. WRONG_YOU YOU/5. ^NO>>I ^NO>>THEY
11 ^WRONG>>I ^_OLD ^_were ^_不对 ^_别再 ^the>>VALUE asked calling
11 doesnt_exist exist exist_. how_it i_never in_VALUE lived
11 not_married own thats_wrong up て_い と_WRONG 个 别再 早
10 BUT>>I BUT>BE CHANGED>>NOT CHANGED>OLD DO>NOT I_work I_们 I_姓
10 NO,WRONG NO/6. NOT/6. NOT_SAID NOT_correct OLD>WRONG OLD_NOT
10 SAID_for SAID_法 THAT>NOT WRONG_で YOU,BUT YOU>OLD YOU_I YOU_把
10 ^OLD>>NOT ^THAT>>THANKS ^YOU>>THEY ^_VALUE ^_remember ^_その
10 ^_记 a_car actually_no anymore_. asked_for australia
10 australia_. exactly exactly_. gitlab have i_asked i_no it_BE
10 it_THANKS it_works me_is number_BE number_is sam thats_my
10 to_VALUE work_at works_. years_. す そ_う で_す 不对 们 你_把 写_的 十
10 又_错 地_址 址 忆_WRONG 忆_違 我_姓 我_是 早就_不 谁 过_. 違_い
9 ASK_YOU BE>>BUT BUT/5. BUT>>BE BUT>>NO BUT>>NOT BUT>CHANGED
9 BUT>YOU CHANGED CHANGED>>YOU CHANGED>CHANGED CHANGED>FINE
9 CHANGED_CHANGED CHANGED_FINE CHANGED_OLD DO/1? DO_? I>BUT
9 I_OLD I_VALUE NOT_ask NOT_birds NOT_even NOT_main NOT_work
9 NOT_一 NOT_的 NO_such SAID>NOT THANKS,BUT THAT THAT>. THAT_the
9 THEY>I VALUE_点 YOU>>SAID YOU>THAT YOU_have ^,bats ^,totally
9 ^ASK>>NOT ^NOT>>VALUE ^_totally ^_youve ^_你 ^bats>>NOT
9 ^totally>>SORRY ^totally>>WRONG ^§>>WRONG a_brother a_refund
9 allergic allergic_to anna arent_birds ask_for bats_NOT
9 bats_arent birds birds_. brother brother_. car car_. date_.
9 didnt_ask for_VALUE got_the have_a hes k k_. no_such
9 not_correct refund refund_. remember_? said_. second_floor
9 such thats_the the_uk to_0 totally,SORRY true_. uk uk_.
9 you_have youve_got え_て 不_. 不同意 个_人 作_了 你 哪来 哪来_的 啊_. 址_WRONG
9 址_错 姓 婚 子_. 完_全 已经_不用 我_不同意 我_们 按 条 烟 言 说_法 跟 车_. 过_要
8 BE>>VALUE BE_in BUT_YOU BUT_spelled CHANGED>. CHANGED>>BE
8 CHANGED>>BUT I_THEY I_like I_は NO>NO NO>NOT NOT>THANKS
8 NOT_THEY NOT_live NOT_lived NOT_the NOT_姓 NOT_车 NO_. NO_BE
8 NO_NO OLD/3. OLD/5. OLD>CHANGED SAID>>BE SORRY_WRONG
8 THAT>>CHANGED THAT>>SAID THAT_I THEY_BE YOU>BUT YOU_sure
8 YOU_这 ^,wait ^,そ ^,完 ^THAT>>DO ^_BUT ^_hes ^_wait ^_分 ^_我
8 ^the>>SAID ^wait>>SORRY ^wait>>WRONG ^§>>OLD ^そ>>NOT
8 ^完>>WRONG ^时>>WRONG actually actually_spelled address_BE
8 address_is agreed any_kids calling_me cant_eat diabetes
8 diabetes_. dog dont_live dont_use eat_shrimp have_any i_like
8 im kids_. main name_BE name_is no_no one_. port rate rate_.
8 second shrimp shrimp_. sorry sorry_wrong spelled_stephen
8 stephen stephen_. tax_rate that_is the_address the_date
8 the_tax though totally totally_WRONG totally_wrong
8 wait_SORRY wait_sorry what_you works wrote you_sure じ_ゃ だ_よ
8 で ゃ ゃ_NOT 不_姓 不对_了 不对_吧 不是_main 们_CHANGED 们_已经 你_怎么 你_的 你_这
8 全_WRONG 全_错 公 分_支 北 反了 反了_. 号_码 名_前 就_不对 州 我_没有 早就_辞 明 李 正
8 没有_啊 没有_车 用 的_来 私_は 老_SAID 这_就 週 那
7 0_now ASK_老 BUT,NO BUT>NOT BUT_CHANGED BUT_than DO>>BUT
7 DO_BE FINE_jira I,OLD I,THAT I,peanuts I,这 I>>I I>>THAT
7 I_allergic I_name I_the I_住 I_早 NOT_australia NOT_own
7 NOT_used NOT_with OLD>>I OLD_. OLD_CHANGED SAID>DO SAYS/3.
7 SORRY>WRONG THAT>>BUT THAT>>NOT THEY>>YOU VALUE/1. VALUE_now
7 WRONG,DO WRONG_え WRONG_哦 WRONG_确 YOU,BE YOU>. YOU_used
7 ^,austria ^,搞 ^,端 ^,誰 ^NOT>>I ^THAT>>WRONG ^THEY>>NOT
7 ^YOU>>BE ^_austria ^_ive ^_outdated ^_peanuts ^_still ^_上
7 ^_什么 ^_到 ^_搞 ^_端 ^_誰 ^austria>>NOT ^it>>BE ^the>>BUT
7 ^搞>>WRONG ^端>>WRONG ^誰>>NOT ^誰>>WRONG ^这>>CHANGED about_the
7 answer_. anymore are_fine assuming austria austria_NOT
7 austria_not blue c c_. degree didnt_say dont_own even
7 false_. for google i_work im_allergic it_again java jira
7 jira_了 last_year like_I like_i lived_there march my_name
7 my_old no_. no_thats not_australia not_my not_with own_a
7 peanuts peanuts_BE peanuts_are phone rather_than sam_OLD
7 sam_anymore shellfish shellfish_. should_be this_is
7 to_shellfish told_you up_with was_my we_use were_on with_sam
7 you_used か_. か_と じ_WRONG じ_間違 た_同 っ_と で_DO で_ください と_間違 ません_か
7 る_. わ_NOT わ_ない を_し 不准_确 不用 不用_jira 人_. 会_开 你_是不是 儿 八 口_WRONG
7 口_不对 叫_小 号 同_じ 哦_. 在_腾 女 底 店_OLD 开_车 我_住 我_早 抽 抽_烟 新_SAID
7 新_算 是_错 没有_这 法 海 确_. 算_一下 腾 腾_讯 誰 誰_か 讯 讯_了 记_成 车_ASK 车_吗
7 过_这 那_是 間違_え
6 0_. ASK>>VALUE ASK>BUT ASK_搞 ASK_配 BE>>CHANGED BE>>NOT
6 BE>SAID BE>THEY BE_pronounced BUT>>SAID BUT>NO BUT>OLD BUT_I
6 BUT_NO BUT_to BUT_when CHANGED>>THEY CHANGED_THAT DO_update
6 DO_vim I_anna NO,BE NO,third NO,分 NO>YOU NOT,I NOT,go
6 NOT,javascript NOT_emacs NOT_hannah NOT_java NOT_owned
6 NOT_python NOT_か NOT_住 NOT_喝 NOT_抽 OLD>>YOU OLD>OLD OLD_work
6 SAYS SAYS/2. SAYS>. SAYS_. SORRY/3. THANKS>>I THANKS>>YOU
6 THAT>>DO THAT_NOT THEY_. THEY_I THEY_a THEY_else THEY_了
6 VALUE_. WRONG,I WRONG_BUT WRONG_了 WRONG_吧 WRONG_特 YOU YOU,I
6 YOU,到 YOU/5? YOU>BE YOU>I YOU_notes ^,OLD ^,THAT ^,whos ^,ち
6 ^,で ^,ま ^,全 ^,啊 ^,好 ^,順 ^BE>>VALUE ^BE>>YOU ^I>>BUT ^I>>DO
6 ^OLD>>OLD ^THAT>>SAID ^THAT>>THAT ^_I ^_WRONG ^_YOU
6 ^_contrary ^_except ^_javascript ^_obsolete ^_please ^_since
6 ^_third ^_whos ^_ち ^_で ^_全 ^_啊 ^_妹 ^_跟 ^_順 ^whos>>I ^§>>BE
6 ^ち>>WRONG ^で>>DO ^で>>NOT ^で>>SAID ^全>>WRONG ^啊>>I ^啊>>NOT
6 ^好>>WRONG ^这>>WRONG ^順>>WRONG a_daughter a_garden a_tesla
6 actually_left ago ago_. already anna_NOT anna_not any_more
6 are_out at_google called checked checked_the cilantro
6 contrary contrary_to curl curl_. date daughter daughter_.
6 default default_BE default_is develop develop_. docs_the
6 dont_even drink emacs emacs_. even_have except exists
6 exists_in false for_a for_years free garden garden_.
6 google_. graduated_already hannah hannah_. im_actually
6 im_anna im_the in_curl info is_0 isnt_what it_should its_0
6 its_pronounced java_. javascript javascript_. just_checked
6 left longer longer_work main_. mentioned miles miles_.
6 name_. never_owned not not_emacs not_hannah not_java
6 not_python notes notes_on option_exists owned owned_a plan
6 please_update port_BE port_is postgres pronounced python_.
6 quote repo said_i says says_. since_when someone
6 someone_else soy such_option tax team tesla tesla_.
6 that_isnt the_default the_port the_timeout think_im
6 third_floor this_are timeout to_ASK to_what tom update
6 use_vim vim vim_NOT vim_not whos whos,I with_THEY
6 with_someone year_. you_can you_i your_notes §_BE §_WRONG
6 §_is え が_逆 す_. す_よ た_WRONG た_間違 ち ち_ょ で_た の_. の_漢 ま_す め_を
6 ゃ_ない ょ ょ_っ ら_め を_SAID を_言 ん ん_で 万 不_喝 不_抽 不同意_你 不对_哦 不错 不错_.
6 东 之前_的 了_什么 事_. 京 们_NOT 份_WRONG 会 像_WRONG 像_不对 到_底 前_の 只是
6 叫_develop 合 同 同事 同事_了 哪有 啊,I 啊_? 喝 回_事 大_WRONG 大_错 字_SAID
6 字_が 字_写 已经_过时 年_份 底_ASK 底_怎么 店_早就 开_了 得_不准 怎么_配 成_I 成_我 我_同事
6 我_早就 支_叫 早_CHANGED 早_NOT 早_不 是_谁 是不是_搞 最 月 来_週 没有 漢 漢_字 点_了
6 烟_了 特_WRONG 特_错 电_话 番 番_が 的_说 相反 相反_. 确 维 职 订 认 语_. 谁_? 这_BE
6 这_个 这_回 这_是 这_条 逆_で 週_だ 都_CHANGED 配_. 错_特 错_的 问_了 順 順_番 頼
6 頼_ん
5 ASK>>THEY ASK>CHANGED ASK_I ASK_时 BE,NOT BE>. BE_SAID
5 BE_katherine BE_max BE_norwegian BE_oat BE_smyth BE_spelled
5 BE_下 BE_另 BUT BUT/6? BUT>>ASK BUT>>CHANGED BUT>>THAT
5 CHANGED>>OLD CHANGED>BUT CHANGED_last CHANGED_to DO>>CHANGED
5 DO>CHANGED DO_drop DO_redis FINE>I FINE_km FINE_に I,the I,跟
5 I>NO I>SAYS I_SAID I_drink I_idea I_job I_live I_ticket I_up
5 I_wish I_家 NO,BUT NO,priya NO,second NO,そ NO,妹 NO/4.
5 NO>CHANGED NOT,the NOT>>DO NOT>DO NOT_github NOT_rex NOT_让
5 OLD_YOU OLD_news OLD_按 OLD_用 SAID,BUT SAID/6? SAID>>NOT
5 SAID_DO SAID_WRONG SAID_smith SORRY,NO SORRY>>NO
5 THANKS_guess THANKS_try THAT,DO THAT>>VALUE THAT>ASK THAT>NO
5 THEY THEY,YOU THEY>. THEY>>SAID THEY_twins VALUE,NOT
5 VALUE/4. VALUE>>BUT VALUE_VALUE VALUE_个 WRONG>>NOT YOU_info
5 YOU_just YOU_keep YOU_made ^,huh ^,lisbon ^,恰 ^,才 ^ASK>>YOU
5 ^BE>>I ^BE>>NOT ^BE>>SAYS ^NO>>CHANGED ^SAID>>THANKS
5 ^SORRY>>NO ^THAT>>CHANGED ^WRONG>>SAID ^YOU>>FINE ^_THAT
5 ^_check ^_didnt ^_huh ^_lisbon ^_priya ^_second ^_theyre
5 ^_though ^_you ^_いや ^_五 ^_前 ^_哪还有 ^_失效 ^_好 ^_完 ^_恰 ^_才
5 ^huh>>I ^it>>I ^lisbon>>NOT ^whos>>NOT ^§>>CHANGED ^名>>SAID
5 ^恰>>WRONG ^才>>I ^才>>NOT ^时>>VALUE a_c a_k a_student
5 actually_its actually_my android android_. any_emma are_you
5 ask assumed budget but_im can_drop capital case case_. check
5 client closer closer_to command correct correct_. date_you
5 didnt_i docker docker_. doesnt dog_BE dog_is dont_work
5 drink_BUT drink_rather drop drop_THAT drop_that eat email_.
5 emma emma_. emma_? file gave_is github github_. gitlab_.
5 gitlab_NOT gitlab_not good_try got guess_. have_NOT
5 have_never hes_not his host_BE host_is huh huh,I huh_?
5 i_drink i_live i_only i_use i_wish in_spain info_about
5 is_max is_on is_spelled isnt_in it,BUT it_used its_katherine
5 its_norwegian its_oat its_smyth ive_since job_BE job_is
5 just_SAID katherine katherine_with keep_SAID kids km km_like
5 know_any lisbon lisbon_NOT lisbon_isnt live_in live_there
5 mac mac_. max max_NOT max_not me_up meant_the meeting method
5 milk_I milk_i mixing mixing_me ms ms_. my_idea my_job
5 my_ticket need_km never_used news_. no_its no_we norwegian
5 norwegian_. not_anymore not_github not_rex not_the oat
5 oat_milk old_news on_0 on_gitlab on_this please pounds priya
5 recipe redis_any repo_BE repo_is retired_. rex rex_. rome
5 rome_. say_that shut since_switched smith smith_. smyth
5 smyth_. soy_. spain spain_. spring spring_. stopped student
5 student_. sure_? team_. than than_soy that_was the the,BUT
5 the,it the_OLD the_capital the_case the_client the_host
5 the_one the_plan the_repo the_version theyre theyre_twins
5 though_. ticket ticket_SAYS ticket_says to_android to_gitlab
5 told true_at try_. twins twins_. up_ASK up_what use_redis
5 used_docker used_miles was_actually when_do whos_emma wish
5 wish_. work_there wrote_smith you_assumed you_just you_keep
5 you_made you_remember you_wrote your_info youre_mixing
5 §_CHANGED §_已经 §_错 い_う い_ません いや いや_. う う_い う_じ す_の そ,FINE
5 そ_ん ちが な ない_. に_見 は_あ も_り り_を る る_よ を_出 ん_な 一_样 一下 不_一 不_住
5 不是_说 个_功 个_命 个_意 为 为_干 么_SAID 么_说 九 九_点 二 什么_时 份 会_改 会_议 但_我
5 体 作废 你_写 候 候_SAID 候_说 先 先_に 养 円 写_错 出_す 利 别_老 别再_按 别再_用
5 到_VALUE 到_十 功_能 北_京 十_点 华 华_为 压根 厌 发_布 另 可_没 吃_辣 同事_. 名_字 咖
5 咖_啡 哦 哪还有 啡 啡_了 喝_咖 在_华 大 妹 妹_で 婚_. 小 布 布_会 干_过 库_CHANGED
5 库_已经 弟 得_THANKS 得_不错 恰 恰_WRONG 恰_恰 恰_相反 想_多 我_什么 我_家 才,I
5 才_NOT 按_OLD 按_之前 支 改_到 时,发 时_候 是_下 是_以前 是_另 更 最_讨 条_SAID
5 根本_没有 正_好 没_在 没_让 没_问 猫 生_日 的_不 税 積 積_も 答 纠正_你 结_婚 老_推荐
5 能_NOT 能_不 药 要_CHANGED 要_辞 見_積 讨 讨_厌 让 让_YOU 让_你 说_反了 跟_YOU
5 跟_你 辣 辣_. 这_SAID 这_WRONG 这_不对 逆 違 都_. 链 链_接 问_这 间_有误 面_.
4 0_k ASK,nothings ASK/1? ASK>>BUT ASK>ASK ASK>THANKS ASK_BUT
4 ASK_meeting ASK_亲 BE BE_blue BE_systemctl BE_upstairs BE_学
4 BE_测 BUT/2. BUT>. BUT>? BUT_. BUT_in BUT_talked BUT_单 BUT_名
4 BUT_忘 CHANGED>>NO CHANGED>>VALUE CHANGED_handed CHANGED_淘
4 CHANGED_职 DO>>SAID DO_BUT DO_trello FINE>SAID I I,NO I,上 I,别
4 I,北 I,在 I/3. I>>BUT I>? I>SAID I_ASK I_agreed I_birthday
4 I_calendar I_ceo I_cups I_degree I_down I_hate I_have I_in
4 I_lactose I_ms I_own I_son I_take I_今 I_的 I_重 NO,I NO,VALUE
4 NO,it NO,来 NO>OLD NO>SAID NO>VALUE NOT/6? NOT>. NOT>>BUT
4 NOT_agreed NOT_fahrenheit NOT_have NOT_pounds NOT_pregnant
4 NOT_swim NOT_会 NOT_叫 NOT_合 NOT_哥 NOT_学 NOT_孩 NOT_对 NOT_真
4 NOT_维 NOT_能 NOT_鱼 NO_I NO_OLD OLD,I OLD>>CHANGED OLD_BE
4 OLD_take OLD_就 SAID/4. SAID>>SAID SAID>VALUE SAID_the
4 SAID_up SAID_が SAID_わ SAID_想 SAID_成 THANKS_letter THAT>>YOU
4 THAT>CHANGED THAT>VALUE THAT_package THAT_team THAT_は
4 THEY/2. THEY>BE THEY>OLD VALUE>. VALUE>SAID VALUE>WRONG
4 VALUE>YOU VALUE_YOU VALUE_k VALUE_looks VALUE_years
4 WRONG,the WRONG>>DO WRONG>THEY WRONG_answer WRONG_command
4 WRONG_end WRONG_person WRONG_way YES/2. YES>>DO YOU>>VALUE
4 YOU>YOU YOU_VALUE YOU_answer YOU_attributed YOU_memory
4 YOU_seem YOU_听 YOU_咋 YOU_多 YOU_想 ^,celsius ^,kilos ^,サ ^,上
4 ^,单 ^,地 ^,大 ^,并 ^,正 ^,計 ^,部 ^,金 ^,頼 ^,顺 ^,鲸 ^BUT>>VALUE
4 ^DO>>I ^NO>>ASK ^OLD>>BE ^THANKS>>BE ^THEY>>OLD ^THEY>>YOU
4 ^WRONG>>BE ^WRONG>>THEY ^_NOT ^_celsius ^_her ^_kilos ^_noo
4 ^_there ^_theres ^_ありがとう ^_それ ^_サ ^_勘 ^_北 ^_单 ^_哪有 ^_哪来 ^_地
4 ^_并 ^_是 ^_来 ^_正 ^_现 ^_私 ^_税 ^_計 ^_过时 ^_部 ^_金 ^_頼 ^_顺 ^_鲸
4 ^celsius>>NOT ^it>>BUT ^it>>OLD ^kilos>>NOT ^the>>CHANGED
4 ^theres>>YOU ^this>>ASK ^this>>BUT ^this>>I ^this>>NOT
4 ^wait>>ASK ^サ>>WRONG ^上>>OLD ^上>>THAT ^单>>BE ^地>>WRONG
4 ^大>>WRONG ^并>>NOT ^搞>>BE ^正>>SAID ^正>>WRONG ^計>>SAID
4 ^計>>WRONG ^这>>BE ^这>>I ^部>>WRONG ^金>>VALUE ^金>>WRONG ^頼>>NOT
4 ^顺>>WRONG ^鲸>>BUT ^鲸>>NOT a_budget a_cheese a_doctor
4 a_hatchback a_mechanic a_nurse a_pilot a_sedan a_surgeon
4 about_going account_. again_. agreed_. agreed_on american
4 american_. applies as_mr assuming_i at_ibm at_shell
4 attributed attributed_to be_closer be_travis birthday blue_.
4 board board_. but_thats but_youve calendar calendar_VALUE
4 calendar_friday cancelled cant_swim cat celsius celsius,NOT
4 celsius_. ceo ceo_any check_it cheese cheese_board
4 cilantro_. command_. cups cups_. degree_BE degree_is
4 deprecated_. didnt_like doctor_. doesnt_work down down_as
4 email end end_of fahrenheit fahrenheit_. figure figure_for
4 file_. font font_BE font_is for_march for_metric friday_you
4 gave_up glasgow glasgow_. gluten gluten_free go_to
4 got_promoted handed handed_. hatchback hatchback_. hate
4 hate_cilantro have_diabetes have_kids havent_lived here_OLD
4 here_anymore his_. i_hate i_meant i_sold i_stopped i_take
4 i_think i_told ibm ibm_. im_lactose im_left im_ms im_retired
4 in_YOU in_glasgow in_january in_texas in_the in_your
4 intolerant intolerant_YOU intolerant_you is_called is_the
4 is_upstairs isnt_his isnt_my isnt_the isnt_true
4 its_systemctl january january_. keep_calling kids_? kilos
4 kilos,NOT kilos_. lactose lactose_intolerant left_handed
4 letter letter_. like_. link_YOU link_you lived_in
4 longer_take looks_WRONG looks_wrong march_looks me_cups
4 me_down meant mechanic mechanic_. meeting_? metformin
4 metformin_. metric metric_YOU metric_you mistake_in more_.
4 mr mr_. my_birthday my_calendar my_degree my_son
4 never_agreed never_lived never_mentioned never_worked
4 nice_letter no_longer noo noo_. not_0 not_fahrenheit not_our
4 not_pounds not_pregnant nothings_on nurse nurse_NOT
4 nurse_not of_the office_BE office_is on_THAT on_that
4 one_thing only_talked order other_account other_file
4 other_one our_ceo own_it package_NOT package_doesnt paris
4 paris_in person person_. pilot pilot_NOT pilot_not
4 place_CHANGED place_shut plan_YOU plan_you played postgres_.
4 pounds_. pregnant pregnant_. priya_runs promoted promoted_.
4 put_me put_saturday quote_YOU quote_you recipe_I recipe_i
4 redis remember_was round round_. running_. runs_THAT
4 runs_that saturday saturday_. say_i sedan sedan_. seem
4 seem_to she_doesnt shell shell_. shes_a sister_BE sister_is
4 sold son stick stick_. still_in stop_calling suggested_a
4 surgeon surgeon_. swim swim_. systemctl systemctl_.
4 take_metformin talked talked_about texas texas_. that_doesnt
4 that_package that_team the,BE the_figure the_font
4 the_library the_link the_paris the_quote the_second
4 the_stick the_train there_for there_is theres theres_a
4 this,check this_NOT this_isnt timeout_BE timeout_is to_I
4 to_me to_rome to_twain travis travis_. trello trello_OLD
4 trello_anymore twain twain_NOT twain_isnt up_running
4 upstairs upstairs_. use_trello using vegetarian wait_ASK
4 wait_what was_blue was_in way_round we_agreed we_never
4 we_own week_. what_. what_meeting what_we why_are work_here
4 worked_at wrong_about wrong_answer wrong_command wrong_end
4 wrong_person wrong_way wrote_about you_assuming
4 you_attributed you_friday you_got you_seem your_answer
4 your_memory §_. ありがとう ありがとう_. う_. う_っ う_意 が_WRONG が_ま それ
4 それ_は た_よ ちが_っ っ て_NOT で_ない でも_名 と_違 な_こ に_い に_は に_も は_経
4 ま_WRONG ま_ちが もう_その サ サ_ー バ バ_ー ル_は ー_バ ー_名 一下_. 上,按 上_ASK
4 上_SAID 上_什么 上_写 上_海 不_不 不_叫 不_合 不_维 不_能 不是_了 不是_那 不是_鱼 业_务
4 东_. 个_不对 个_链 个_零 了_I 了_我 事 京_BE 京_是 亲 亲_子 什么_亲 什么_老 今_は 从
4 以前_. 们_OLD 们_早就 们_没有 份_不对 休_假 会_日 位_BE 位_是 住_杭 作废_了 你_听 你_咋
4 你_多 你_想 你_我 你_编 假 假_. 元 元_. 公_. 公_告 写_了 初 删 别再_说 前_に 功 务_. 千
4 单_位 单_身 去年_就 又_不是 又_忘 又_没 又_没有 另_一 只_有 只是_说 叫_阿 台_BE 台_是 号_.
4 合_作 名_が 告_里 味_で 咋 咋_BUT 咋_又 哥 哥_. 哥_哥 哪有_这 在_上 在_住 在_成 在_群
4 在_苏 多_SAID 多_写 天_休 天_的 好_SAID 好_说 姓_张 姓_李 姓_章 姓_黎 子 子_课 孩 宇
4 宇_. 对_象 小_宇 小_王 小_雨 州_. 州_了 已经 已经_淘 干 并 并_NOT 并_不是 序_WRONG
4 序_反了 张 得_纠正 意_味 我_今 我_哪来 我_根本 我_的 我_重 才 护 护_了 按_今 接_OLD 接_失效
4 搞,这 搞_错 收_费 改_DO 改_一下 新_的 日_SAID 日_记 日_语 明_. 是_两 是_学 是_测 期
4 机_. 李_NOT 李_不 条_CHANGED 条_已经 杭 杭_州 根本 案_OLD 案_作废 次_THAT 次_那
4 汰 汰_了 没_对 没_真 没有_哥 没有_孩 法_. 法_CHANGED 法_已经 浦 浦_东 海_. 淘 淘_汰 火
4 点_. 無 狗 王 理_部 的_信 的_在 直_在 真_去 码_. 码_BE 码_是 种 种_事 空_腹 章_. 算_が
4 経 経_理 结 维_护 编_的 署 署_が 群 群_公 职_了 能_空 腹 腹_吃 苏 苏_州 药_NOT 药_不 西
4 要_收 要_涨 言_わ 計 計_SAID 計_算 议_. 试_机 话_号 说_了 说_想 象 象_呢 费 费_的 走
4 走_了 身_. 辞 辞_职 还_单 这,I 这,新 这_台 这_种 这_药 部,今 部_に 部_署 酒 里_. 队
4 队_. 阿 阿_明 零 零_. 青 面 顺 顺_序 鱼 鱼_. 鱼_BUT 鱼_又 鲸 鲸_鱼 黎 黎_.
3 0_円 ASK/2. ASK>>BE ASK_? ASK_it ASK_pays ASK_个 ASK_跟 BE,YOU
3 BE_I BE_asthma BE_last BE_next BE_sam BE_§ BE_万 BE_明 BE_程
3 BE_青 BUT,BE BUT,YOU BUT,mornings BUT>>SAYS BUT>>YOU
3 BUT_asking BUT_lived BUT_planning BUT_spring BUT_选
3 CHANGED/4. CHANGED_BUT CHANGED_it CHANGED_taking CHANGED_啦
3 CHANGED_烟 DO,I DO>>BE DO>>VALUE DO>BE DO>OLD DO>SAID DO>THAT
3 DO_postgres DO_yarn I>>FINE I>>OLD I>CHANGED I>DO I_address
3 I_afraid I_an I_brothers I_busiest I_cousin I_dave I_dog
3 I_from I_gluten I_married I_number I_on I_really I_sir
3 I_surname I_vegetarian I_从 I_叫 I_可 I_同 I_弟 I_有 I_结 NO,tom
3 NO>>ASK NOT>>NO NOT>NOT NOT_THANKS NOT_call NOT_diabetes
3 NOT_missouri NOT_npm NOT_oregon NOT_played NOT_signed
3 NOT_smoke NOT_taken NOT_tom NOT_っ NOT_よ NOT_养 NOT_期 NOT_海
3 NOT_澳 NOT_用 NOT_离 NOT_认 NOT_队 NOT_院 NO_sense OLD>>SAID
3 OLD>>VALUE OLD>YOU OLD_a OLD_email OLD_months OLD_the
3 SAID/5? SAID>>THAT SAID_a SAID_anna SAID_has SAID_linux
3 SAID_っ SAID_明 SORRY>>BE THANKS>>NOT THANKS_anyway THAT,ASK
3 THAT,THANKS THAT,YOU THAT/6? THAT>>ASK THAT>>BE THAT>>THANKS
3 THAT_DO THAT_command THAT_correct THAT_last THAT_medication
3 THAT_memory THAT_module THAT_recipe THAT_simply THAT_wiki
3 THAT_条 THAT_辆 THEY/5. THEY>>BE THEY>>THEY THEY_NOT
3 THEY_names THEY_姓 VALUE VALUE_円 VALUE_年 VALUE_日 VALUE_条
3 VALUE_片 WRONG,BE WRONG_about WRONG_alex WRONG_い WRONG_的
3 YES>>YOU YOU,THEY YOU,这 YOU>>CHANGED YOU_answered YOU_do
3 YOU_using YOU_删 YOU_理 YOU_确 YOU_答 ^,bella ^,delete ^,forget
3 ^,half ^,hold ^,penguins ^,portland ^,python ^,read
3 ^,springfield ^,sydney ^,theres ^,前 ^,嗯 ^,小 ^,年 ^,悉 ^,想 ^,更
3 ^,真 ^,肉 ^BUT>>THEY ^SAID>>BUT ^THAT>>BE ^THAT>>FINE
3 ^WRONG>>DO ^YOU>>VALUE ^_bella ^_delete ^_deprecated
3 ^_forget ^_half ^_havent ^_he ^_hold ^_its ^_mornings
3 ^_nothings ^_penguins ^_portland ^_python ^_read ^_she
3 ^_springfield ^_sydney ^_tom ^_人家 ^_作废 ^_先 ^_别 ^_哪是 ^_嗯 ^_大
3 ^_官 ^_小 ^_年 ^_悉 ^_按 ^_改 ^_更 ^_最 ^_火 ^_無 ^_真 ^_肉 ^_胡说
3 ^bella>>BUT ^bella>>DO ^bella>>THEY ^delete>>BE ^delete>>NOT
3 ^delete>>THAT ^forget>>CHANGED ^forget>>I ^forget>>THAT
3 ^half>>I ^half>>NOT ^hold>>OLD ^hold>>THAT ^huh>>NOT
3 ^penguins>>NOT ^portland>>NOT ^python>>NOT ^read>>BUT
3 ^read>>SAYS ^springfield>>NOT ^sydney>>NOT ^theres>>WRONG
3 ^try>>NOT ^try>>THAT ^一>>NOT ^前>>SAID ^单>>SAID ^名>>BE ^嗯>>I
3 ^嗯>>NOT ^小>>ASK ^小>>BE ^小>>I ^年>>WRONG ^悉>>NOT ^想>>BUT ^想>>I
3 ^想>>THEY ^搞>>YOU ^日>>VALUE ^时>>BE ^时>>BUT ^更>>DO ^更>>I
3 ^更>>NOT ^真>>ASK ^真>>BE ^真>>SAID ^真>>VALUE ^老>>ASK ^老>>BE
3 ^老>>THEY ^肉>>NOT ^肉>>SAID ^这>>SAID a_beginner a_dog a_mac
3 a_mistake a_promise a_push a_vet a_woman about_THEY
3 about_her about_python account actually_the afraid ages
3 ages_OLD ages_ago alex alex_. alone anna_. answered
3 answered_for anya anya_. anyway anyway_. arctic arctic_.
3 around around_it asked_about asking asking_about
3 assumed_linux assuming_im asthma asthma_. away away_last
3 bacon bacon_. be_0 be_VALUE been_CHANGED been_coding
3 been_discontinued before_the beginner beginner_. behind
3 behind_. bella bella,DO bella_passed blue_one brothers
3 brothers_name budget_. bus_. busiest busiest_time by
3 called_off cancel cancel_it capital_. capital_of changed_.
3 chicago chicago_. clarke clarke_. client_ASK client_who
3 coding coding_for command_doesnt cousin cousin_. dave dave_?
3 deadline deadline_BE deadline_is degree_BUT degree_already
3 delete delete,BE delete_THAT delete_that deprecated
3 discontinued discontinued_. do_realise dog_? dont_call
3 dont_eat dont_smoke drink_. eat_pork endpoint endpoint_.
3 even_a finished_the fix fix_it for_ruby for_ten forget,I
3 forget_THAT forget_that free_. free_? from_peru full full_.
3 function_returns golf golf_. got_I got_my half,I
3 half_marathon has_bacon has_been have_I have_it have_me
3 havent_i havent_taken he her_names hes_my hold hold,THAT
3 hold_on i_have i_really illinois illinois_. im_afraid im_an
3 im_from im_gluten im_in im_married im_no im_on im_vegetarian
3 in_chicago in_march in_toronto incorrect_. is_monday is_sam
3 isnt_diabetes it,BE it,NOT it_BUT it_isnt its its_asthma
3 its_next japan japan_. just_said last_part lease library
3 library_YOU library_you like_olives link linux linux_. lists
3 lists_NOT lists_dont longer_a maine maine_. makes_NO
3 makes_no manager manager_. marathon marathon_. march_. may_.
3 me_dave me_sir mean_. median median_YOU median_you
3 medication medication_in memory mentioned_a method_.
3 migrated migrated_to missouri missouri_. months months_OLD
3 months_ago mornings mornings_BE mornings_are my_address
3 my_brothers my_busiest my_cousin my_dog my_number my_surname
3 my_work nah_its names names_anya neev neev_. never_played
3 never_signed news next_week nice_guess nights nights_.
3 no_sense not_even not_missouri not_npm not_oregon not_tom
3 note note_is nothings npm_. number_CHANGED number_changed
3 of_australia old_email older older_one olives olives_? on_a
3 only_lived opening opposite_. oregon oregon_. page_BE
3 page_was pairing pairing_makes part_BE part_is passed_away
3 pays pays_. penguins penguins_NOT penguins_dont peru peru_.
3 place planning planning_around played_golf please_fix
3 please_stop pork pork_? portland portland,NOT portland_maine
3 promise promise_. pronounced_neev pronounced_§ push
3 push_method python_YOU python_lists python_you read,it
3 realise_I realise_im really_do recipe_has renamed rent
3 retired returns_a ruby ruby_. said_isnt sam_NOT sam_not
3 say_im shes shes_my simply simply_NOT simply_not
3 since_spring sir sir_. smoke smoke_. sold_the spelled_clarke
3 springfield springfield,NOT springfield_illinois src
3 still_wrong stop stop_asking stop_planning stopped_taking
3 suggested_has summary superseded superseded_months surname
3 surname_BE surname_is sydney sydney_NOT sydney_isnt taken
3 taken_THAT taken_that taking taking_THAT taking_that
3 tell_you ten_years thanks_anyway that_command that_last
3 that_medication that_memory that_module that_note
3 that_recipe that_since that_wiki thats_correct
3 thats_incorrect thats_simply the,NOT the_arctic the_blue
3 the_deadline the_degree the_docs the_full the_function
3 the_house the_mean the_median the_older the_wedding the_wine
3 there_a think_thats this,the though_my to_cancel to_japan
3 tom_. tom_SAID tom_wrote toronto toronto_. train true_now
3 try,THAT up_for update_THAT update_YOU update_that
3 update_your use_postgres use_yarn used_to using_I using_my
3 vegetarian_? vet vet_. was_0 was_called was_last
3 was_superseded we_dont we_moved we_renamed wedding
3 wedding_BE wedding_was weekly who_pays wiki_page wine
3 wine_pairing with_a woman woman_. work_number wrong_again
3 wrong_alex wrote_anna wrote_that yarn yarn_NOT yarn_not
3 you_answered you_do you_still youre_using う_よ け_で こ_と し_く
3 し_て て_SAID て_言 で_0 で_は な_の ない_っ の_は の_答 の_説 は_OLD は_不正确 は_初
3 は_正 は_食 べ_NOT べ_ない み_で 一,NOT 一_年 万_元 下_午 下_面 不_认 不_队 不是_一
3 不是_会 不是_澳 不正确_で 不过_你 两 两_片 个_小 个_答 久_了 乘 书_上 五_年 五_日 亚 亚_的
3 人_吧 人家 今,無 今_の 付 付_が 位 住_ん 住_浦 住_深 作废_. 你_. 你_删 你_理 你_确 你_答
3 使 信 信_息 像 儿_子 八_道 养_狗 円_. 写_得 刘 刘_. 初_月 删_文 利_亚 医 午 午_. 单_号
3 南 压根_没 去_的 去_过 又_记 号_了 吃_. 合_っ 同_桌 名,BE 吧_? 吧_YOU 吧_你 听_ASK
3 听_谁 告 告诉_你 员 员_了 员_啊 周_. 周_四 哪_个 哪是 哪还有_同事 哪还有_期 啥 嗯 嗯,I 嗯_?
3 在_. 在_在 在_武 在_重 外_业 多_了 大_利 大_连 女_儿 好_久 好_像 姓_刘 姓_陈 婚_了 子_啊
3 子_的 字_打 存_在 学 学_生 孩_子 官 家_NOT 家_公 家_没有 小,I 小_周 小_李 就,I 尼
3 尼_NOT 尼_不是 岛 岛_而 已经_卖 師 年_. 年_了 庆 庆_了 序 序_员 应该_选 张_BE 张_是
3 得_BE 得_WRONG 得_是 忆_BE 忆_是 忘 忘_了 怎么_老 总_监 息_OLD 息_过时 悉 悉_尼
3 想,I 我_从 我_压根 我_只是 我_叫 我_可 我_同 我_弟 我_戒 我_有 我_没 我_结 我_领导 戒_烟 所
3 所_SAID 所_问 才_不是 挺_YES 挺_好的 接_打 推荐_. 数_WRONG 数_不对 整 整_体 料_な
3 新_DO 新_一下 日 日,VALUE 日_で 日_付 时,BUT 明_は 明_书 明_天 明明_是 是_§ 是_万
3 是_三 是_九 是_旧 是_明 是_程 是_青 曜 曜_で 更,I 更_新 月_. 月_だ 有_孩 期_末 末 末_考
3 李_BE 李_是 条_记 案_BE 案_是 桌 桌_叫 正_し 武 武_汉 毕业 毕业_啦 汉 汉_. 没_养 没_啊
3 没_学 没_用 没_离 没有_海 没有_院 法_语 浦_西 海_外 澳 澳_大 火_曜 烟_好 無_料 片 片_.
3 狗_啊 王_? 现_在 生_. 用_的 用_过 的_ASK 的_吗 的_吧 的_生 的_订 的_车 的_首 监
3 真,SAID 着_呢 社 离 离_婚 税_込 端 答_非 经 经_理 老,I 老_公 老_张 老_说 考_. 而_NOT
3 而_不是 肉 肉_は 胡说 胡说_八 西_. 言_っ 説 説_明 订_单 讲_的 识_. 语 说_明 说_是 谁_告诉
3 谁_跟 车_I 车_啊 车_我 辆 辆_车 込 込_み 过_I 过_我 过_法 这,BUT 这_NOT 这_不是 这_说
3 连_. 退休_五 选_c 道_. 那_条 那_辆 都_BE 都_是 都_毕业 都_退休 重_庆 重_新 金,税 金_額
3 间_错 陈 陈_. 院 院_子 雨_. 青_岛 非_所 額 額_が 领导_姓 首_都
2 0_was 0_乘 0_届 0_明明 ASK>>SAID ASK>DO ASK_dog ASK_呢 ASK_女
2 BE,VALUE BE/5. BE_ages BE_based BE_free BE_signed BE_免 BE_山
2 BE_要 BUT,canberra BUT,改 BUT_NOT BUT_applies BUT_the BUT_叫
2 CHANGED/6? CHANGED>>I CHANGED>>THANKS CHANGED>? CHANGED_down
2 CHANGED_年 CHANGED_调 DO_吧 I,前 I>. I_DO I_age I_american
2 I_chris I_earn I_hated I_mike I_niece I_order I_studied
2 I_with I_只 I_喜 I_女 NO NO,port NO,water NO>. NO>>BUT NO>>SAID
2 NO>ASK NO>BUT NO>I NOT,VALUE NOT>SAYS NOT_history NOT_stand
2 NOT_there NOT_健 NOT_周 NOT_如 NOT_山 NOT_犬 NOT_畢 NOT_约 NOT_结
2 NO_the OLD_そ OLD_号 SAID>THAT SAID_它 SAID_这 SAYS/6. SORRY,BUT
2 SORRY>>BUT SORRY>>THAT THANKS,one THANKS>DO THANKS_DO
2 THANKS_at THANKS_summary THAT>>SAYS THAT>>THAT THAT_address
2 THAT_car THAT_number THAT_subscription THAT_儿 THAT_情 THEY/4.
2 THEY_dads THEY_just VALUE_BE VALUE_乘 VALUE_回 VALUE_届 WRONG_り
2 WRONG_啦 YES>>BUT YES>>CHANGED YOU,google YOU,rent YOU,the
2 YOU,改 YOU,结 YOU>>NO YOU>ASK YOU>SAID YOU_DO YOU_behind
2 YOU_numbers YOU_redo YOU_sent YOU_日 YOU_漏 YOU_订 YOU_认 ^,er
2 ^,haha ^,wheres ^,あ ^,え ^,さ ^,一 ^,再 ^,千 ^,少 ^,猫 ^,电 ^,路
2 ^ASK>>BUT ^DO>>CHANGED ^NO>>BUT ^SORRY>>BE ^SORRY>>BUT
2 ^SORRY>>THAT ^THANKS>>NOT ^THAT>>SAYS ^THEY>>I ^VALUE>>WRONG
2 ^_ana ^_bats ^_canberra ^_er ^_haha ^_nooo ^_port ^_rent
2 ^_stop ^_water ^_wheres ^_あ ^_いえ ^_え ^_さ ^_不太对 ^_二 ^_千 ^_合
2 ^_少 ^_并非 ^_猫 ^_电 ^_路 ^_週 ^_駅 ^do>>BUT ^do>>VALUE ^er>>NO
2 ^er>>VALUE ^haha>>NO ^haha>>THEY ^wheres>>I ^wheres>>THAT
2 ^§>>SAID ^あ>>WRONG ^さ>>NOT ^そ>>SAID ^今>>WRONG ^再>>BE ^再>>BUT
2 ^再>>SAID ^再>>VALUE ^千>>NOT ^大>>BE ^大>>CHANGED ^大>>I
2 ^大>>VALUE ^大>>YES ^少>>VALUE ^少>>WRONG ^把>>CHANGED ^把>>I
2 ^把>>NOT ^把>>THAT ^挺>>DO ^挺>>I ^挺>>WRONG ^挺>>YES ^挺>>YOU
2 ^猫>>NOT ^电>>BE ^电>>CHANGED ^电>>I ^电>>OLD ^等>>BE ^等>>OLD
2 ^等>>THAT ^路>>BUT ^路>>WRONG a_beagle a_cat a_colleague
2 a_rabbit a_y about_THAT about_that actually_shes address_.
2 afraid_THAT afraid_thats age_WRONG age_wrong alone_BE
2 alone_is ana ana_BE ana_is annual annual_plans answer
2 applies_to are_at at_THEY at_their austin austin_. based
2 based_in bats beagle beagle_. birthday_BE birthday_is boils
2 boils_at book_I book_i but_the but_they by_a cafe cafe_YOU
2 cafe_you calling_it canberra canberra_BE canberra_is
2 cancelled_that cant_stand car_in cat_. chris chris_.
2 cilantro_? client_. colleague colleague_. comes comes_to
2 coming coming_from confusing contract contract_SAYS
2 contract_says correction_. dads_this date_is deadlines
2 deadlines_the denver_last discount discount_BUT
2 discount_only do,it do_the docs dog_. dont_. drive earn
2 earn_half er er,NO er_. except_the falcon falcon_? for_the
2 from_? from_OLD function go_. good_summary google_SAYS
2 google_says graduated great_list haha haha,THEY haha_NO
2 haha_no half_THAT half_that hated hated_. have_on hes_a
2 hes_just history history_. house house_. i_earn i_hated
2 i_studied im_american in_austin in_july in_june in_may is_in
2 isnt_there it_comes it_kestrel it_project it_the july july_.
2 june june_. kestrel kestrel_weeks kids_BE kids_are
2 kubernetes kubernetes_. last_spring law law_. lecturer
2 lecturer_. like_cilantro math math_BUT math_again me_chris
2 me_mike me_with memory_. mentioned_isnt mike mike_. move_.
2 my_age my_niece my_order mysql nah_the never niece niece_.
2 no_good nooo nooo_thats not_history not_three number_coming
2 numbers_NOT numbers_dont off_by office on_file on_postgres
2 one,ana only_applies opposite order_number orders port_0
2 port_VALUE postgres_0 postgres_VALUE project project_falcon
2 quite_. rabbit rabbit_. redo renamed_it rent_alone runs
2 second_place sent_NOT sent_doesnt shut_last signed_in
2 sold_that spelled_with src_下 stand stand_it still_calling
2 stop_assuming stopped_last studied studied_law subscription
2 subscription_? such_endpoint summary_. sure_about th_BUT
2 th_rather than_the that_address that_car that_number
2 that_subscription thats_mistaken thats_outdated the_cafe
2 the_contract the_deadlines the_discount the_lecturer
2 the_math the_move the_office the_opposite the_team
2 the_treaty the_weddings their_dads thing_BE thing_is third
2 this_weekend three_. thursday_. time_BE time_is to_annual
2 to_kubernetes treaty treaty_BE treaty_was was_ages
2 was_before was_signed water water_boils we_cancelled
2 we_migrated weddings weddings_in weekend_. weeks weeks_OLD
2 weeks_ago were_based what_dog what_the wheres wheres,I
2 wheres_THAT wheres_that who wrong_though y y_. year
2 you_mentioned you_redo you_sent you_we your_numbers
2 youre_behind youre_confusing §_SAID §_记 あ,駅 あ_れ いえ いえ_.
2 う_WRONG え_. き_の く_あ こ_に さ,合 さ_っ し_WRONG し_違 そ_こ その_情 っ_き っ_た
2 て_ない て_ません で_NOT ない_よ なく なく_一 なく_犬 なく_看 に_VALUE に_二 は_NOT
2 は_なく は_中 は_住 は_医 は_左 は_误 も_伝 もう_そ り_で り_は れ_. わ を_取 ー_ル 一_万
2 一_个 一下_吧 万_円 不_健 不同意_. 不是_周 不是_山 不符 不符_. 东_人 个_BE 个_WRONG
2 个_儿 个_时 个_是 个_锅 中_野 乘_0 乘_VALUE 事_实 二_. 二_人 二_回 二_条 五_. 人_を
2 什么_女 从_来 令 令_. 们_没 份_错 伝 伝_え 住_THAT 住_那 体_YES 体_没问题 作 你_日
2 你_漏 你_订 你_认 你_误会 使_っ 健 健_身 儿_? 儿_了 免 免_费 全_然 円_で 再,VALUE 再_算
2 删_了 利_き 前_が 前_面 务 医_者 千_円 参 参_数 取 取_り 周_一 命 命_令 啥_呢 四 回 回_で
2 在_src 大,就 大_体 失效_. 字 学_文 实_WRONG 实_不符 寄_り 少,週 少_し 就_走 届 届_的
2 山 山_东 山_西 左_利 已经_废弃 已经_离职 已经_调 師_で 年_龄 并非 并非_如 应该_在 弄_反了 弟_的
2 怎么_还 意_思 成_都 我_只 我_喜 我_女 才_BE 才_是 打_NOT 打_不 把,I 把_THAT 把_那
2 文_NOT 文_科 旧_号 早_停 早_换 是_五 是_免 是_八 是_山 是_毕业 是_要 最_寄 有_一 朋友
2 朋友_. 条_删 来_NOT 来_没 果_要 样_的 業 業_. 欢_猫 毕业_年 没_生 没_畢 没_约 没_结
2 然_WRONG 然_違 犬_で 猫_. 猫_OLD 猫_で 猫_去年 电,I 畢 畢_業 的_OLD 的_SAID
2 的_旧 的_链 看_護 瞎说 离职 离职_了 科 科_的 租 等,THAT 等_下 算_? 算_算 約_し 约_过
2 维_背 老 者 者_で 背 背_. 西_人 護 護_師 订_酒 认_识 记_的 论 论_文 识 该_运 误_り 误会
2 误会_了 费_. 跟_事 路,BUT 身 身_了 运_维 还_叫 还_问 週_に 那_儿 都 酒_店 野 野_. 锅
2 锅_NOT 锅_不 错_啦 问_它 项 项_目 駅 駅,最 駅_が 默_认 龄 龄_弄
-2 ASK,§ ASK_NOT ASK_OLD ASK_SAID ASK_did ASK_does ASK_the
-2 BE,ASK BE,as BE_? BE_WRONG BE_过 BE_连 BUT,any BUT>>DO
-2 BUT>>THANKS BUT>ASK BUT_挺 BUT_随 CHANGED/6. CHANGED_on
-2 CHANGED_个 DO/3? DO/6? DO>>DO DO_jargon DO_see DO_timezone
-2 ERROR,refetching ERROR_cache ERROR_了 FINE,就 FINE>>SAID
-2 FINE>BE FINE>CHANGED FINE_CHANGED I,any I/4. I>>YES IF IF>.
-2 IF_. I_NOT I_may I_parked I_resume I_刚 I_弄 I_搞 I_改 I_跟 I_迟
-2 NO>>YES NOT/5? NOT>ERROR NOT_ERROR NOT_follow NOT_forget
-2 NOT_resolve NOT_whom NOT_再 NOT_开 NOT_疼 NO_mistakes NO_more
-2 OLD,很 OLD>>ASK OLD>>THEY OLD_earlier OLD_in OLD_去 SAID,第
-2 SAID/4? SAID>. SAID>>YES SAID>I SAID_YES SAID_も SORRY_idea
-2 THANKS/3. THANKS>>OLD THANKS>>THANKS THANKS>OLD THANKS_BE
-2 THANKS_idea THAT,BUT THAT,I THAT/3? THAT>THANKS
-2 THAT_explains THEY_prefers THEY_が THEY_总 THEY_清 THEY_都
-2 VALUE>>BE VALUE_BUT VALUE_SAID VALUE_at VALUE_wrongs VALUE_小
-2 WRONG>>I WRONG>SAID WRONG_for WRONG_number WRONG_上 YES>>I
-2 YES>>OLD YOU,人 YOU>>I YOU>>THEY YOU>>YOU YOU_simplify YOU_慢
-2 YOU_看 ^,THANKS ^,bash ^,deprecationwarning ^,everyone ^,just
-2 ^,like ^,lying ^,module ^,ohh ^,こ ^,テ ^,店 ^,教 ^,数 ^,照 ^,用
-2 ^,练 ^,行 ^,该 ^,门 ^BE>>THEY ^BUT>>ASK ^BUT>>NOT ^FINE>>CHANGED
-2 ^FINE>>SAID ^NO>>YES ^NOT>>THANKS ^SAID>>I ^THANKS>>CHANGED
-2 ^THANKS>>THANKS ^VALUE>>DO ^VALUE>>NOT ^YES>>OLD ^_age
-2 ^_bash ^_command ^_deprecationwarning ^_even ^_everyone
-2 ^_foo ^_for ^_like ^_looks ^_lying ^_make ^_module ^_ohh
-2 ^_refetching ^_why ^_こ ^_テ ^_上司 ^_原来 ^_去年 ^_孰 ^_店 ^_弹 ^_很
-2 ^_悔 ^_懂 ^_教 ^_数 ^_新 ^_用 ^_练 ^_能 ^_腰 ^_行 ^_该 ^_门 ^bash>>NOT
-2 ^deprecationwarning>>BUT ^deprecationwarning>>DO ^do>>YOU
-2 ^everyone>>WRONG ^it>>SAID ^just>>I ^just>>NOT ^just>>YOU
-2 ^like>>NOT ^like>>SAID ^like>>YOU ^lying>>ASK ^lying>>BE
-2 ^lying>>BUT ^lying>>I ^lying>>NOT ^lying>>OLD ^lying>>VALUE
-2 ^lying>>WRONG ^module>>NOT ^ohh>>BE ^ohh>>OLD ^ohh>>THAT
-2 ^the>>DO ^な>>I ^な>>WRONG ^テ>>SAID ^テ>>VALUE ^テ>>WRONG ^今>>BE
-2 ^今>>VALUE ^店>>WRONG ^手>>CHANGED ^手>>VALUE ^教>>WRONG
-2 ^数>>VALUE ^数>>WRONG ^日>>SAID ^照>>CHANGED ^照>>NOT ^照>>SAID
-2 ^照>>YOU ^用>>WRONG ^练>>SAID ^练>>THEY ^练>>WRONG ^行>>NOT
-2 ^该>>NOT ^门>>I ^门>>OLD ^难>>WRONG a_SORRY a_THANKS a_bad
-2 a_bank a_banner a_big a_good a_grape a_laptop a_right a_suit
-2 actually_thats add age_0 age_VALUE all_good am an_interview
-2 answer_key any_suggestions any_tips are are_off as_THEY
-2 as_they assignment assignment_. at_a ate ate_a aware
-2 aware_objects bad_idea bank_. bank_has banner_for bash
-2 bash,foo bash_. battery battery_. been big big_deal
-2 bit_expensive book_? bought_it browser_BE browser_is
-2 but_thanks cache_BE cache_entry cache_was can_see
-2 cant_resolve changed_the chart chart_colours clauses:4
-2 coffee_. colours_BE colours_are command_not dad dad_retired
-2 dark dark_mode date_earlier deal deal_. deprecationwarning
-2 deprecationwarning,DO deprecationwarning_. destination
-2 destination_. did_. didnt_have didnt_sleep didnt_take
-2 different does doesnt_get dog_ate dont_follow dont_forget
-2 dont_remember dose dose_BE dose_was drink_coffee either
-2 either_way entry entry_BE entry_is even_the
-2 everyone_pronounces excel expensive_? explains explains_it
-2 five_year follow follow_. foo foo,command foo_. for_question
-2 for_users forget_the from_the german get_ASK get_the get_why
-2 go_WRONG go_wrong good_idea grape grape_. happened have_an
-2 have_time have_to hours_. i_cant i_may i_misunderstood
-2 i_parked in_dark incorrect_for interview_on invoice_from
-2 isnt_that it_ASK it_didnt it_safe it_too it_wasnt it_who
-2 its_me its_only jargon jargon_. journey journey_. just,I
-2 just_YOU just_you key_is laptop_I laptop_i late late_to
-2 like,it list list_. long_at lying lying,BUT lying_BE
-2 lying_is make_a may_be milk milk_. mind_either mistakes
-2 mistakes_THAT mistakes_that misunderstood_the mode mode_.
-2 module module,NOT module_NOT module_not monday_at
-2 more_questions my_dad my_five my_resume need no no_mistakes
-2 no_more not_. not_monday not_too not_whom not_you objects
-2 objects_BUT objects_instead off_in ohh ohh,the ohh_THAT
-2 ohh_that old_doesnt or_§ parked parked_. perfect perfect_.
-2 pick please_. plumber plumber_BE plumber_is prefers
-2 prefers_tea pronounces pronounces_it question_0
-2 question_VALUE recipe_YOU recipe_you recommended_a
-2 refetching refetching,age refetching_. remember_where
-2 resolve resolve_§ resume resume_BE resume_is retired_two
-2 rust safe_? she_prefers shop simplify simplify_? sister_.
-2 six six_. sleep_. suggested_it suggestions_? suit suit_.
-2 take_long tea tea_. teacher teacher_said textbooks
-2 textbooks_answer thank thank_you that_a that_explains
-2 the,ASK the,DO the,even the_THEY the_VALUE the_assignment
-2 the_battery the_cache the_chart the_destination the_dose
-2 the_invoice the_journey the_milk the_plumber the_shop
-2 the_teacher the_textbooks there_. they_say think_she time_to
-2 times timezone timezone_aware tips tips_? to_be to_book
-2 to_read to_wear tomorrow tomorrow_. too_late tried_the
-2 two_wrongs use_jargon use_timezone users users_whose
-2 warn_cache was_? was_stale wasnt_the way we_need wear wear_I
-2 wear_i werent werent_wrong what_did which_is who_. who_said
-2 whom whom_? whose whose_browser working write_a wrong_number
-2 wrongs wrongs_NOT wrongs_dont you_simplify you_werent §_?
-2 §_or い_る い_電 う_の が_り が_多 き_で く_て け け_NOT け_ません し_た だ_と で_三
-2 ですか ですか_. ど_. な,I な_る の_? の_練 ほ_ど も_間違 ら_直 り_の る_と る_ほ を_作
-2 ス_ト タ ツ テ テ,悔 テ_ス デ デ_ー ト_で ニ ニ_ュ メ_ニ ュ ュ_ー ー_を ー_タ 一_句 三_问
-2 上_が 上_这 上司 上司_が 不_再 不_疼 不_看 不用_改了 个_NOT 个_函 个_字 个_窗 个_话 个_通
-2 习 习_册 买_WRONG 买_错 了_八 了_写 了_新 了_这 五_百 人,孰 人_NOT 人_不 人_都 人_非
-2 今,NOT 以_. 以为 作_っ 你_慢 你_看 你_给 便_SAID 便_问 做_. 停 八_小 册 册_后 再_支
-2 写_个 制 单 卡_OLD 卡_失效 印_WRONG 印_错 原来 去_趟 去年_去 发_. 句_BE 句_是 只是_随
-2 台_词 号_有误 司_换 名_NOT 名_不 后_面 困_る 圣 圣_贤 在_的 多_く 天_BE 天_是 孰
-2 孰,WRONG 孰_能 导,害 就_改 工 已_NOT 已_不 已_失效 年_轻 幽 幽_默 库_ASK 库_是不是
-2 库_里 店_I 店_我 废弃 开_WRONG 开_错 式_不对 弹 弹_了 很_忙 得_I 得_NOT 得_不 得_去
-2 得_我 得对 得对_. 忙_. 怪_一 悔_し 想_到 慢_慢 慢_来 懂_了 我_刚 我_弄 我_搞 我_改 我_跟
-2 我_迟 户 手_机 批 报错_了 持_. 挺_幽 换_个 推_的 搬 支_持 改_嘛 放 教_材 数,差 文_件 新_发
-2 新_系 方_法 无 无_过 明明 是_过 是_连 是不是_废弃 本_已 机_卖 机_太 材 材_上 样_式 案_印
-2 段_吵 母 比_THEY 比_老师 没_去 清_单 照,腰 照_YOU 照_你 特 用_户 电_视 疼 疼_了 百_块
-2 的_做 的_台 的_样 直_WRONG 直_不对 看_出 看_电 知_. 禁 禁_卡 窗 窗_. 第,人 練 練_習 练
-2 练,THEY 练_习 给_我 统_. 習 習_メ 老师_清 老师_都 能_无 腰 腰_CHANGED 腰_已经 航_不准
-2 色_不对 行_け 要_. 视 视_了 觉得 訂正 話_が 讲_得 证 词_. 话_题 该,弹 该_版 说_得对 调 贤
-2 贤_. 趟 趟_物 身_で 轻_人 过_一 还_在 还_挺 这,想 这_手 连_NOT 连_不 逆_上 通 通_知 遍
-2 都_不 都_说 里_SAID 里_写 银 银_行 门,I 门_禁 问_. 问_も 间_. 间_看 随 随_便 难,懂
-2 难_怪 電_話 非_圣 题_答 颜 颜_色 默_的
-3 ASK>>OLD ASK>THAT ASK_WRONG ASK_happy ASK_回 ASK_里 BE/6?
-3 BE>>SAYS BE>BE BE>FINE BE_ASK BE_FINE BE_at BE_for BE_the
-3 BE_wonderful BE_专 BE_多 BE_有 BE_语 BUT,THAT BUT,one BUT>>BUT
-3 BUT>>FINE BUT>THAT BUT_THANKS BUT_gold BUT_id BUT_learning
-3 BUT_more BUT_reading BUT_there BUT_waiting BUT_下 BUT_断 BUT_要
-3 BUT_迟 BUT_送 CHANGED_in CHANGED_today CHANGED_一 CHANGED_提
-3 DO,这 DO/3. DO/5? DO>>ASK DO>>FINE DO>YOU DO_ASK DO_handle
-3 DO_it DO_the ERROR/1. ERROR>>WRONG ERROR>BE ERROR>WRONG
-3 FINE>>BE FINE>>BUT FINE>DO I,DO I,THEY I,certificate I,here
-3 I,晚 I>I I>YOU I_FINE I_bought I_favourite I_feeling I_found
-3 I_got I_hours I_keys I_must I_payslip I_professor I_runs
-3 I_see I_seeing I_showed I_sister I_trip I_が I_会 I_吃 I_很 I_手
-3 I_老 I_装 NO,id NO,ill NO,keep NO,skip NOT,FINE NOT,只 NOT/2?
-3 NOT>>SORRY NOT>>WRONG NOT>CHANGED NOT>THAT NOT>VALUE NOT_BUT
-3 NOT_a NOT_argue NOT_been NOT_dd NOT_decide NOT_fancy
-3 NOT_heard NOT_home NOT_imagine NOT_look NOT_matter NOT_ready
-3 NOT_really NOT_responding NOT_tired NOT_understand
-3 NOT_urgent NOT_very NOT_wait NOT_working NOT_worry NOT_了
-3 NOT_介 NOT_内 NOT_别 NOT_到 NOT_办 NOT_去 NOT_可 NOT_听 NOT_呢 NOT_啦
-3 NOT_喜 NOT_嘛 NOT_文 NOT_爱 NOT_特 NOT_看 NOT_瞒 NOT_知 NOT_终 NOT_行
-3 NO_harm NO_idea NO_rush NO_sugar OLD,BUT OLD>>THANKS OLD>DO
-3 OLD_examples OLD_exams OLD_format OLD_nobody OLD_numbers
-3 OLD_デ OLD_了 OLD_想 SAID>>FINE SAID>>I SAID>>THEY SAID>FINE
-3 SAID>NO SAID>YES SAID_dune SAID_性 SAID_的 SAID_要 SAID_账
-3 SORRY,WRONG SORRY/2. SORRY/4. SORRY>>OLD SORRY>>WRONG
-3 SORRY_at THANKS,I THANKS>>DO THANKS>>NO THANKS_YOU THANKS_as
-3 THANKS_to THAT,NO THAT,SORRY THAT>>SORRY THAT_a THAT_all
-3 THAT_amazing THAT_covers THAT_part THAT_playlist THAT_で
-3 THAT_么 THAT_家 THAT_部 THEY>>BUT THEY>ASK THEY_ASK THEY_built
-3 THEY_did VALUE>>I VALUE>DO VALUE_minutes VALUE_有 WRONG,予
-3 WRONG,就 WRONG>>THANKS WRONG>>THAT WRONG>ASK WRONG>BE
-3 WRONG>FINE WRONG_FINE WRONG_password WRONG_turn
-3 WRONG_username WRONG_字 WRONG_就 WRONG_综 WRONG_能 YES>>NO
-3 YOU,NOT YOU>>BUT YOU>>OLD YOU>>SORRY YOU>? YOU>DO YOU>FINE
-3 YOU_go YOU_planned YOU_对 YOU_输 ^,NOT ^,THEY ^,any ^,believe
-3 ^,fax ^,getting ^,invalid ^,keep ^,replace ^,优 ^,刚 ^,外 ^,天
-3 ^,导 ^,幸 ^,手 ^,昨 ^,现 ^,登 ^,知 ^,箇 ^,約 ^,网 ^,裁 ^,見 ^,难
-3 ^BUT>>FINE ^DO>>BE ^ERROR>>BE ^ERROR>>OLD ^I>>SORRY ^NO>>DO
-3 ^NO>>YOU ^NOT>>NOT ^OLD>>BUT ^SAID>>THAT ^SAID>>YOU
-3 ^SORRY>>OLD ^SORRY>>WRONG ^THANKS>>NO ^THAT>>YOU ^THEY>>BE
-3 ^THEY>>SAID ^THEY>>THEY ^WRONG>>FINE ^_NO ^_THEY ^_all
-3 ^_apparently ^_believe ^_certificate ^_error ^_fax ^_getting
-3 ^_here ^_invalid ^_lets ^_maybe ^_one ^_replace ^_return
-3 ^_say ^_skip ^_warn ^_不用 ^_予 ^_优 ^_刚 ^_只 ^_善 ^_外 ^_大丈夫 ^_天
-3 ^_实 ^_导 ^_幸 ^_廃止 ^_忽 ^_手 ^_昨 ^_晚 ^_漏 ^_照 ^_登 ^_知 ^_箇 ^_約 ^_网
-3 ^_老师 ^_裁 ^_見 ^_误 ^_车 ^_问 ^_难 ^any>>BE ^any>>OLD ^any>>VALUE
-3 ^believe>>I ^believe>>NOT ^fax>>NOT ^fax>>OLD ^getting>>NOT
-3 ^getting>>VALUE ^id>>BUT ^id>>NOT ^id>>SAID ^invalid>>NOT
-3 ^invalid>>OLD ^keep>>NOT ^replace>>OLD ^the>>ASK
-3 ^the>>THANKS ^this>>WRONG ^ど>>NOT ^今>>NOT ^优>>OLD ^刚>>THAT
-3 ^刚>>WRONG ^可>>BUT ^可>>NOT ^外>>BUT ^外>>CHANGED ^外>>WRONG
-3 ^天>>BUT ^天>>WRONG ^导>>I ^导>>WRONG ^幸>>BE ^幸>>NOT ^幸>>SAID
-3 ^怪>>SAID ^怪>>VALUE ^怪>>YOU ^打>>BUT ^打>>I ^把>>OLD ^昨>>WRONG
-3 ^现>>NOT ^登>>NOT ^登>>SAID ^知>>WRONG ^等>>NOT ^箇>>NOT ^約>>WRONG
-3 ^网>>BUT ^裁>>WRONG ^見>>NOT ^这>>OLD ^这>>VALUE a_0 a_different
-3 a_new a_packing a_ten actually_id actually_that add_a
-3 again_more all_THANKS all_for am_. amazing amazing_.
-3 an_announcement announcement announcement_. answer_BE
-3 answer_is any,BE any_ideas anything anything_WRONG
-3 anything_wrong apparently apparently_. are_the
-3 arent_obsolete argue argue_with back_from bad_at banner be
-3 before_exams believe believe_it better_today between
-3 between_the boss_what bought browser build build_fails built
-3 built_a bus_timetable but_gold but_no call call_I call_me
-3 can_handle can_make cant_argue cant_decide cant_imagine
-3 cant_put cant_take cant_wait cares cares_. certificate
-3 certificate_BE certificate_is change_a closed_today
-3 coffee_tastes colours confirmed confirmed_it covers
-3 covers_it date_format date_nobody dd dd_. dd_mm decide
-3 decide_between deploy_. did_nothing didnt_change didnt_want
-3 do_I do_i docs_were doesnt_look doesnt_matter done done_.
-3 dont_disagree dont_understand dont_want dont_worry dune
-3 dune_I dune_i error examples examples_. exams exams_.
-3 expected,NOT expected_yyyy fails fails_with fair_. fair_on
-3 fancy fancy_. favourite favourite_horror fax fax,apparently
-3 fax_machines feeling_much film_. find finished_. for_this
-3 for_today format format_. formatting formatting_. found_it
-3 found_on four_. french french_. from_them german_hospitals
-3 getting_a go_through go_tomorrow gold gold_. great_.
-3 great_as had_it half handle handle_the happy happy_I happy_i
-3 harm harm_done has_my have_much have_ten have_typed
-3 havent_heard havent_tried heard heard_back helped helped_.
-3 here_BE here_are home_until horror_film hospitals
-3 hospitals_. host_. how_happy i_am i_bought i_didnt i_found
-3 i_got i_must i_see i_showed id_like ideas ideas_? ill_go
-3 im_feeling im_seeing imagine imagine_ASK imagine_how
-3 in_french in_german in_now in_this incorrect_username
-3 incorrectly incorrectly_. input input_BE input_is instead_.
-3 invalid invalid,expected invalid_OLD invalid_date invoice
-3 is_fine is_not is_out isnt_responding it_down it_on it_or
-3 it_short it_with its_fine its_for job_OLD job_anymore just_a
-3 key_was keys know_about landlord landlord_. last_month
-3 learning learning_. leave_. lets like_it lockfile
-3 lockfile_BE lockfile_is logo_last look look_right machines
-3 machines_NOT machines_arent map map_BE map_is matter
-3 matter_. maybe me_runs minutes minutes_. mistake mm mm_dd
-3 mm_yyyy monday_. more_slowly more_than more_thing
-3 much_better much_time my_favourite my_keys my_payslip
-3 my_professor my_sister my_trip never_sleep new_ones new_road
-3 no_harm no_idea no_rush no_sugar no_thanks nobody_cares
-3 normal not_a not_dd not_fancy not_home not_i not_ready
-3 not_really not_say not_tired not_urgent not_working not_yet
-3 null null_. obsolete_in on_. on_YOU on_deploy on_friday
-3 on_you ones_. only_have or_password outdated_examples
-3 outdated_numbers packing packing_DO packing_list page part_.
-3 password_WRONG password_incorrectly payslip payslip_NOT
-3 payslip_doesnt phone_BE phone_is planned planned_BE
-3 planned_was play_that playlist playlist_BUT playlist_again
-3 printer printer_NOT printer_isnt professor
-3 professor_confirmed put_it questions_. reading reading_.
-3 ready ready_to really_THANKS really_helped recommended_dune
-3 referee replace replace_the responding responding_.
-3 return_null road road_. runs_FINE runs_fine rush rush_.
-3 script script_YOU script_you seeing seeing_this send send_it
-3 she_did she_didnt shop_BE shop_is short short_. showed
-3 showed_I showed_my signed_up site skip_THAT skip_that
-3 sleep_OLD sleep_before sleep_really slowly slowly_. spend
-3 spend_more step step_VALUE step_two still_learning
-3 still_reading still_waiting stop_there sugar_for sure_ASK
-3 sure_what take_this tastes tastes_WRONG tastes_wrong
-3 ten_minutes ten_year textbook textbook_answer than_0
-3 than_VALUE thanks_to that_again that_covers that_part
-3 that_playlist that_worked thats_all thats_amazing
-3 thats_great thats_not the,makes the_build the_formatting
-3 the_input the_job the_key the_landlord the_map the_new
-3 the_outdated the_password the_printer the_rest the_script
-3 the_textbook the_trip the_two them_. they_built this_coffee
-3 this_host this_job this_website through through_it
-3 time_today timetable_BE timetable_is tired_OLD tired_anymore
-3 to_. to_YOU to_leave to_send to_spend today_ill took_I
-3 took_me tried_THAT tried_it tried_that trip_. trip_YOU
-3 trip_you turn turn_BE turn_is two two_. typed typed_the
-3 understand understand_step until_six urgent urgent_.
-3 username username_or valid_for value very very_THANKS
-3 very_good wait waiting_on warn was_wonderful wasnt we_didnt
-3 website website_BE website_is were_out were_wrong
-3 when,return where why_? with_THAT with_lockfile with_me
-3 with_that wonderful wonderful_. worked_. working_. worry
-3 worry_about write_an wrong_in wrong_password wrong_turn
-3 wrote_she yesterday yesterday_. you_didnt you_dont you_go
-3 you_outdated you_planned youre yyyy yyyy_. yyyy_mm §,也 §_NOT
-3 §_不是 い_ん え_方 か か_ら が_怒 き き_だ こ_の こ_も さ_れ し_ま す_コ ず ず_に それ_で
-3 た_目 た_鉄 だ_食 っ_ぱ つ_い て_考 て_調 で_FINE で_し で_大丈夫 で_書 で_選 と_は と_客
-3 ど,完 ない_で なく_文 に_つ に_話 の は_気 ぱ ぱ_り ぶ ぶ_べ べ_き ません_で も_違 や_っ
-3 れ_ず れ_た を_お を_削 を_恐 を_探 ん_だ コ コ_ツ ス タ_を ツ_を 一_遍 三_有 三_步 三_点
-3 上_的 下_. 下_BUT 下_了 下_还 不_介 不_到 不_喜 不_怎么 不_爱 不_生 不_瞒 不_知 不_行
-3 不了 不了_. 不是_不 不是_内 不是_可 不是_嘛 不是_特 不是_终 不正确_. 不过_我 业 业_的
-3 个_SAID 个_不 个_电 中_身 久_来 么_想 么_难 之前_给 之前_说 也_不是 也_这 了_半 予 予_約
-3 交 交_了 人_に 什么_推荐 介 介_意 他 他_又 件 件_I 件_我 优 优,可 优_惠 会_试 但_是 你_之前
-3 你_对 你_觉得 你_错 便_. 入_的 关_系 其实_我 其实_没 内 内_部 再_SAID 再_轻 分_が 刚,别
-3 判 判_WRONG 判_判 判_错 别_着 别_管 券 券_OLD 券_失效 削 削_除 力 办_法 加 加_班 动
-3 动_. 半 半_天 单_再 卖_又 印 又_下 又_断 又_要 又_迟 又_送 发,忽 发_一 古い_デ 句_发 只_能
-3 叫_ASK 叫_什么 可,BUT 可_不是 可_以 可_惜 可_运 号_NOT 号_WRONG 号_不 吃_甜 吃_饭
-3 吃_香 同_学 听_懂 员_OLD 员_失效 哪 哪_里 善 善_莫 困_っ 地_图 处 处_理 复_杂
-3 外_CHANGED 外_卖 外_部 多_久 多_少 大_焉 太_方 太_确 失效 好_多 好_用 学_约 安 完_璧
-3 客_が 小_时 少_. 就_THANKS 就_好了 差_了 已经_提 幸 幸,而 幸_福 序_或 应该_是 建 录_时
-3 影_I 影_我 得_真 志 忙 快_. 忽 忽_略 怎么_回 怒 怒_っ 思_う 性 性_真 怪,漏 恐 恐_れ 悔
-3 您_输 惜 惜_. 惠 惠_券 想_. 意_. 懂_第 成_一 我_之前 我_以前 我_会 我_吃 我_周 我_很
-3 我_手 我_给 我_老 我_装 或_外 或_批 才_SAID 才_THAT 才_说 才_那 打,BUT 扩 扩_SAID
-3 扩_写 批_处 把_OLD 把_这 报错 换_一 探 探_し 提_交 改 改成 文_章 断_了 新_疆 方_は 方_便
-3 方_案 日_と 日_志 早就_想 时_. 时_SAID 时_说 时_间 昨 昨_日 是_专 是_多 是_怎么 是_有
-3 是_语 显示 晚 晚_点 書 書_い 書_き 有_课 杂 杂_的 束 束_が 条_書 来_着 松 松_些 案_ASK
-3 案_怎么 次_SAID 次_给 欢_吃 步_. 段_. 段_I 段_我 气_再 气_预 気 気_分 没_人 没_办
-3 没_听 没_想 没_看 没_考 没_那 没有_别 滑_. 点_紧 点_聊 点_贵 焉 焉_. 照 煮 煮_多 爱 爱_运
-3 物_业 班_. 理 理_文 璧 璧_で 甜 甜_的 略 略_. 疆 疆_. 的_I 的_NOT 的_书 的_关 的_同
-3 的_建 的_我 的_清 的_程 的_菜 的_账 的_预 目_で 直_し 看_了 看_完 真_好 真_快 着_急 瞒
-3 瞒_YOU 瞒_你 知,善 知_WRONG 知_道 知_错 福 福_NOT 福_不是 私_が 程 章_で 等 等,I
-3 等_等 箇 箇_条 算 管 管_它 糖 系_. 約_を 約_束 紧 紧_张 線 線_に 红 红_色 约_I 约_我 终
-3 终_点 给_你 综 综_复 网_BUT 网_又 置_WRONG 置_有误 老师 考_え 考_上 而,把 聊 聊_.
-3 能_改 能_等 色_WRONG 莫 莫_大 菜_谱 行_的 裁_判 装 装_THANKS 装_好了 要_了 要_加
-3 要_煮 見_た 觉得_这 解_WRONG 解_错 話_す 調 調_べ 议_I 议_我 记 记_一下 记_下 记_性
-3 试_试 话_扩 语_气 误_字 说_要 说_账 说_错 谱 谱_很 路_線 轻_松 输_入 过_新 过_程 过时
-3 过时_的 运_动 运_行 还_以为 这,DO 这_么 这_些 这_家 这_段 这_道 遍_. 道_路 違_う 違_っ 選
-3 選_ぶ 那_不 那_么 那_家 那_部 部 部_命 部_或 部_电 都_记 里 重_试 鉄 鉄_道 错_不了 错_就
-3 错_综 错_能 间 除 除_し 雨_了 音 題_NOT 題_ない 预_报 题_了
-4 0_rows ASK,BE ASK>NO ASK>THEY ASK_委 ASK_意 ASK_着 ASK_这
-4 BE>>THEY BE>THANKS BE_BUT BE_exhausting BE_慢 BE_选 BUT/6.
-4 BUT_after BUT_with BUT_真 CHANGED>>ASK CHANGED_糖 CHANGED_红
-4 DO/4. DO>ASK DO>WRONG DO_THAT DO_an DO_entries DO_log DO_了
-4 ERROR_. FINE>>I I,work I,今 I/5? I>>DO I>>VALUE IF/4. I_at
-4 I_company I_did I_do I_doctor I_keep I_pin I_staying
-4 I_thought I_上 I_也 I_网 I_考 NO,YOU NO,looks NO,one NO,thatll
-4 NO,今 NO/1. NO/2. NOT,THANKS NOT,keep NOT,挺 NOT_FINE NOT_back
-4 NOT_calls NOT_decided NOT_enjoy NOT_leaking NOT_much
-4 NOT_private NOT_reachable NOT_realise NOT_retracted
-4 NOT_start NOT_上 NOT_打 NOT_考 NOT_联 NOT_该 NOT_赖 NO_allergies
-4 NO_complaints NO_too NO_way OLD,直 OLD/6? OLD>FINE OLD_?
-4 OLD_slow OLD_学 OLD_犹 SAID/2? SAID>YOU SAID_? SAID_THAT
-4 SAID_THEY SAID_YOU SAID_there SAID_下 SAID_买 SAID_出 SAID_原
-4 SAID_找 SAID_话 SAID_題 SAID_题 SORRY,I SORRY/5. THANKS,THAT
-4 THANKS>>THAT THANKS>THANKS THANKS_THANKS THANKS_catch
-4 THANKS_memory THAT/2. THAT/5. THAT>YES THAT>YOU THAT_.
-4 THAT_FINE THAT_YES THAT_guy THAT_job THAT_line
-4 THAT_restaurant THAT_天 THEY_SAID THEY_WRONG THEY_agrees
-4 THEY_就 VALUE/2. VALUE>>OLD VALUE>>THANKS VALUE>NOT VALUE>OLD
-4 VALUE_I VALUE_items VALUE_options VALUE_rows VALUE_分 VALUE_步
-4 WRONG WRONG,SAID WRONG>>THEY WRONG>IF WRONG_api YES,BE
-4 YES>>BE YES>>NOT YES>>THANKS YES>>WRONG YOU,THAT YOU/1?
-4 YOU/2? YOU>>DO YOU>NO YOU_? YOU_BUT YOU_a YOU_connection
-4 YOU_session YOU_spot YOU_会 YOU_猜 ^,CHANGED ^,economists
-4 ^,http ^,id ^,ignore ^,interesting ^,nobody ^,this ^,title
-4 ^,wow ^,い ^,ど ^,な ^,値 ^,在 ^,急 ^,测 ^,趣 ^ASK>>BE ^ASK>>SAID
-4 ^BUT>>THAT ^CHANGED>>CHANGED ^ERROR>>WRONG ^I>>OLD ^NOT>>BUT
-4 ^OLD>>THAT ^THANKS>>THAT ^THEY>>BUT ^YES>>NOT ^YES>>THANKS
-4 ^YES>>VALUE ^YOU>>THANKS ^_actually ^_economists
-4 ^_everything ^_exactly ^_flag ^_http ^_ignore ^_im ^_isnt
-4 ^_nobody ^_our ^_play ^_thanks ^_thatll ^_this ^_title ^_wow
-4 ^_wrong ^_い ^_ど ^_な ^_不 ^_为什么 ^_之前 ^_也 ^_今 ^_値 ^_古い ^_害 ^_急
-4 ^_把 ^_挺 ^_改成 ^_测 ^_直 ^_谢 ^_趣 ^economists>>IF
-4 ^economists>>WRONG ^http>>VALUE ^http>>WRONG ^ignore>>THAT
-4 ^ignore>>WRONG ^interesting>>I ^interesting>>NOT
-4 ^interesting>>THAT ^nobody>>OLD ^title>>BE ^title>>WRONG
-4 ^title>>YOU ^wow>>I ^wow>>NO ^い>>NOT ^ど>>WRONG ^値>>WRONG
-4 ^可>>BE ^在>>ASK ^在>>I ^在>>SAID ^对>>BUT ^急>>NOT ^测>>BE
-4 ^测>>SAID ^测>>VALUE ^测>>YOU ^老>>SAID ^老>>WRONG ^趣>>NOT ^这>>DO
-4 a_warmer about_everything after_VALUE after_ten again_with
-4 agrees agrees_with allergies allergies_. api api_key
-4 apologise apologise_. are_outdated arent_back arent_too
-4 article article_BE article_is as_I as_i as_much asked_my
-4 back_. back_until bit_too calls calls_back canada
-4 canada_last cant_do car_wont catch catch_. changed closed_on
-4 company company_wiki complaints complaints_. connection
-4 connection_BE connection_is decided decided_. denver_.
-4 did_ASK did_it did_what didnt_get didnt_realise disagree_on
-4 do_. do_? do_this docs_BE doctor_THEY doctor_she
-4 doesnt_start dont_enjoy dont_make dont_stop earlier
-4 earlier_. economists economists_WRONG economists_disagree
-4 enjoy enjoy_running enough_. entries entries_THAT
-4 entries_that everything_. everything_YOU everything_you
-4 exercises exercises_YOU exercises_you exhausting
-4 exhausting_. expensive_for feeling fine fine_. finished
-4 flag_entries friday_. getting_this good_. good_memory guy
-4 guy_NOT guy_never had_NO had_no hard hard_. has_I
-4 has_expired havent_decided here hes_wrong http http,WRONG
-4 http_0 http_VALUE i_did i_do i_keep i_say i_thought i_was
-4 ignore ignore,WRONG ignore_THAT ignore_that ill_pass
-4 im_staying in_BUT in_again inaccurate inaccurate_.
-4 incorrect_api instead interesting,I interview_NOT
-4 interview_didnt is_. is_exhausting is_inaccurate
-4 is_incorrect is_lovely is_obsolete is_outdated is_plenty
-4 isnt_reachable isnt_right it_doesnt it_keeps it_slow items
-4 items_. its_no its_tuesday job job_interview just_moved
-4 keep,NOT keep_getting keep_it key_provided kids_arent
-4 leaking leaking_any letters letters_OLD letters_anymore
-4 like_the line line_BE line_was log log_in longer_slow looks
-4 looks_right lovely lovely_. makes mistaken mistaken_. much_.
-4 much_as my_doctor my_pin nah_. nah_too never_been
-4 never_calls never_retracted nice_catch no_allergies
-4 no_complaints no_way nobody_writes not_in not_leaking
-4 not_much not_private numbers numbers_. obsolete on_I on_IF
-4 on_whether one_version ones only_0 options options_.
-4 our_company pass_. plans plans_. play please_log plenty
-4 plenty_. private private_. provided provided_. questions
-4 reachable reachable_from realise_THAT realise_that
-4 restaurant retracted retracted_it return rows rows_.
-4 running_as said_its said_there saying saying_my see_. server
-4 server_NOT server_isnt session session_has she_agrees
-4 sister_CHANGED sister_moved skip sleep_BE sleep_is slow_.
-4 slow_? spot spot_on staying staying_home still_doesnt stop_.
-4 stop_after sugar suggested_arent take ten_items thanks_.
-4 thanks_for that_are that_guy that_job that_line
-4 that_restaurant thatll thatll_do thats_enough thats_okay
-4 the_article the_bank the_exercises the_server the_third
-4 there_were they_never thing third_? this_OLD this_anymore
-4 thought_YOU thought_you three_options time_.
-4 title,everything title_idea to_apologise to_canada to_rest
-4 tone tone_. too_expensive too_formal too_hard until_four
-4 up_. up_YOU up_youre want_to warmer warmer_tone we_switched
-4 were_three whats_the whether whether_. why_. why_is wiki_BE
-4 wiki_is with_YOU with_my with_you wont_start work_is wow
-4 wow,I wow_. writes writes_letters wrong_with wrote_is yet
-4 yet_. you_? your_connection your_session youre_a youre_spot
-4 い_ら う_と う_ん え_た お_く お_願 が_店 く_. だ_か だ_決 て_お て_全 て_味 て_遊 ど_こ
-4 ね ね_. は_仕 び び_だ ません_. や_め ら_NOT ら_ない ら_楽 を_WRONG を_教 メ 一_阵 上
-4 上_个 下_单 下_雨 不_上 不_打 不_联 不_该 不_赖 不准_. 不是_我 不过 不过_. 专 专_业 个_.
-4 个_OLD 个_主 个_事 个_方 个_表 个_过时 为什么 为什么_这 主 主_意 之前 之前_那 也_不 也_太 书
-4 了 了_SAID 了_下 了_五 了_吗 了_就 事_じ 二_还 五_分 什么_意 仕 仕_事 他_就 以 以为_你
-4 以前_学 们_俩 价 价_. 休_息 会_做 你_会 你_猜 俩 俩_CHANGED 俩_已经 値 値_段 做_饭
-4 六_. 写_一 写_不对 写_成 函 函_数 分_钟 别_开 别_的 别再_犹 到_. 到_模 单_吧 卖_了 原
-4 原_理 又_帮 发_I 发_我 口 口_BE 口_是 古い 吵 吵_架 周_三 周_二 味_が 啦 啦_. 嘛 嘛_.
-4 图 在,I 在_ASK 在_BE 在_吗 在_是 在_路 地_SAID 地_域 地_说 域 域_に 境 境_端 多
-4 天_I 天_也 天_我 天_气 天_特 太_OLD 太_旧 太_热 失效_了 好_看 始 始_SAID 始_写 委
-4 委_婉 婉 婉_地 字_. 完 定_. 客 害 害_I 害_我 家 密_码 导 导_航 就_生 已_OLD 带 帮_了
-4 店_に 建_议 开_始 式_WRONG 很_好 得_比 心_. 快 怎么_委 怎么_着 急_い 息_一
-4 想_CHANGED 想_休 想_去 想_换 意_NOT 意_不 慢_VALUE 慢_五 我_一下 我_上 我_也 我_写
-4 我_网 我_考 我_记 我_讲 我_辞 戒_糖 手_滑 打_SAID 打_算 找_NOT 找_不 把_车 挺_清 提示
-4 搬_到 改_. 改成_红 教_え 数 数_SAID 数_算 文_. 断 日_は 旧_了 是_慢 是_我 是_选 最_近
-4 月_把 有_ASK 有_什么 机 来_WRONG 来_不对 架 架_的 样_SAID 样_写 案_再 楚_. 楚_的 楽
-4 楽_し 模 模_块 段_が 比 決 決_め 没_开 测,YOU 涨 涨_价 滑 点_BE 点_是 点_难 热 热_了 物
-4 犹 犹_豫 猜 猜_ASK 猜_怎么 环 环_境 理_吧 生_气 画 画_. 画_画 登_录 的_名 的_数 直_接
-4 看_下 着_? 算_买 算_出 糖_了 系_了 系_统 約 统 网_NOT 网_不 老_闆 考_过 联 联_系
-4 航_WRONG 色_吧 菜_味 表_的 話 語 讲_原 词 译_BUT 译_不过 试_环 话_. 说_得 说_找 说_的
-4 说_话 谢_谢 豫 豫_了 赖 赖_. 趣 趣_味 路_上 车_CHANGED 车_卖 过_画 运 近_CHANGED
-4 近_戒 还_真 这,YOU 这,老 这_句 这_天 这_菜 送_WRONG 送_错 选_第 遊 遊_び 道_不太对
-4 道_题 那_天 配_置 里_的 量 钟_. 错_我 闆 闆_SAID 闆_记 问_个 问_问 问_題 问_题 阵 阵_.
-4 难_过 電 面_的 題 願 願_い 高
-5 0_unauthorized ASK/5? ASK_BE ASK_to ASK_胃 BE/4? BE>ASK
-5 BE>THAT BE_. BE_long BE_squashed BUT,ill BUT_VALUE BUT_at
-5 BUT_thinking BUT_好 BUT_姓 BUT_高 CHANGED/5. CHANGED>VALUE
-5 CHANGED_the CHANGED_吃 CHANGED_有 DO_YOU DO_重 ERROR>>VALUE
-5 I,interesting I,right I,suggest I,查 I,重 I>>CHANGED I_car
-5 I_homepage I_passed I_phone I_signed I_thing I_want I_went
-5 I_would I_密 NO,FINE NO,go NO,makes NO,nothing NO>>THANKS
-5 NOT,实 NOT>>SAID NOT>BE NOT>OLD NOT_SORRY NOT_change NOT_feel
-5 NOT_finished NOT_going NOT_take NOT_terrible NOT_usually
-5 NOT_中 NOT_带 NOT_搞 NOT_收 NOT_试 NOT_诗 NOT_重 NO_installation
-5 OLD>>DO OLD_signed SAID,NOT SAID/5. SAID_NOT SAID_yoga
-5 SAID_一 SAID_呢 SAID_完 SORRY,SORRY SORRY,VALUE SORRY>>SAID
-5 SORRY>>VALUE THANKS/4. THANKS>BE THANKS>I THANKS>WRONG
-5 THANKS>YOU THAT,just THAT>>YES THAT>FINE THAT_did THAT_it
-5 THEY_visiting THEY_老 VALUE,token VALUE>>THAT
-5 VALUE_unauthorized VALUE_year WRONG/1? WRONG>>ASK WRONG>I
-5 WRONG>VALUE WRONG_approach WRONG_chat WRONG_on WRONG_version
-5 WRONG_with WRONG_译 YES/3. YES>BE YES>VALUE YES_BE YOU,YES
-5 YOU_. YOU_know YOU_noted YOU_there YOU_就 ^,FINE ^,SAID
-5 ^,book ^,e ^,guess ^,hello ^,nothing ^,spell ^,ssl ^,w
-5 ^,when ^,work ^,よ ^,双 ^,发 ^,怪 ^,衣 ^,账 ^BE>>ASK ^BE>>SAID
-5 ^BUT>>DO ^DO>>OLD ^ERROR>>VALUE ^FINE>>FINE ^I>>THANKS
-5 ^SAID>>BE ^SAID>>NOT ^SAID>>SAID ^SORRY>>SAID ^SORRY>>VALUE
-5 ^THAT>>BUT ^VALUE>>BE ^WRONG>>ASK ^YES>>BE ^YOU>>SAYS
-5 ^YOU>>THAT ^_CHANGED ^_book ^_but ^_cant ^_expected ^_guess
-5 ^_hello ^_package ^_right ^_spell ^_ssl ^_suggest ^_token
-5 ^_typo ^_use ^_w ^_whats ^_when ^_your ^_youre ^_よ ^_其实 ^_双
-5 ^_尴 ^_怪 ^_想 ^_没 ^_确实 ^_编 ^_老 ^_衣 ^_说 ^_请 ^_账 ^_还 ^book>>NOT
-5 ^e>>NO ^guess>>ASK ^guess>>I ^hello>>BE ^hello>>I
-5 ^hello>>YOU ^nothing>>WRONG ^spell>>WRONG ^ssl>>WRONG
-5 ^this>>OLD ^try>>WRONG ^w>>BE ^w>>NO ^w>>OLD ^when>>BE
-5 ^when>>WRONG ^work>>BE ^work>>BUT ^work>>NOT ^よ>>NOT ^双>>BUT
-5 ^双>>WRONG ^发>>WRONG ^对>>I ^怪>>I ^新>>BUT ^新>>I ^新>>THEY
-5 ^等>>BUT ^等>>SAID ^衣>>WRONG ^账>>I ^账>>WRONG a_CHANGED a_fan
-5 a_left a_lifesaver a_lot about_. about_visas again ahead
-5 ahead_. aisle aisle_. an approach approach_. ask_YOU ask_you
-5 at_work bad_. be_easy been_ill better bigger bigger_.
-5 bit_formal book,NOT book_the bowling bowling_. bread_BE
-5 bread_is breakfast breakfast_. but but_okay cache candidate
-5 candidate_. change chat chat_. closed cooking cooking_.
-5 different_approach dont_feel dont_like dont_mind
-5 dont_usually e,package e_. easy easy_. eat_breakfast enough
-5 everyone expired expired_. fan fan_of feel feel_like
-5 finished_pasting food food_. found_. four from gave go_ahead
-5 going going_to good graduated_in great guess,I guess_ASK
-5 guess_what handed_mouse has_NO has_no have_spotted havent
-5 havent_finished hello hello,BE hello_? here_. homepage
-5 homepage_NOT homepage_isnt horror_movies i_passed i_want
-5 i_would ill_BUT ill_since ill_take import import_BE
-5 import_was installation installation_candidate it_SAYS
-5 it_says it_still it_wrong its_friday its_not its_squashed
-5 ive_signed just_CHANGED keeps keeps_SAID keeps_saying key_BE
-5 know_THAT know_that lifesaver lifesaver_. like_cooking
-5 like_horror logo_on long_. longer_signed looks_bigger lot
-5 lot_to make_it meant_to milk_smells mississippi
-5 mississippi_WRONG mississippi_backwards mobile monday_we
-5 mouse mouse_. moved moved_the movies movies_. my_car
-5 my_mistake my_phone my_thing never_have no_installation
-5 not_bad not_going not_terrible noted noted_OLD noted_before
-5 nothing_else of_spicy on_VALUE on_page or_NOT or_not
-5 our_homepage outside outside_BE outside_is package_§ page_0
-5 page_VALUE pass passed_. pasting pasting_. really_I
-5 really_my recommended repository repository_BE repository_is
-5 restaurant_BE restaurant_was right,THEY right_? right_handed
-5 room room_looks said_to say_. see shes_visiting sign
-5 sign_outside signed signed_. since_monday smells
-5 smells_WRONG smells_off sofa sofa_the spell
-5 spell_mississippi spicy spicy_food spotted spotted_THAT
-5 spotted_that squashed squashed_on ssl ssl,WRONG ssl_.
-5 still_at still_thinking suggest,as suggest_a suggested
-5 suggested_yoga terrible terrible_. tests that_. that_did
-5 thats_it the,I the_WRONG the_aisle the_bread the_import
-5 the_repository the_room the_sign the_sofa the_tests
-5 the_window the_wrong them there_? think_? think_about
-5 thinking thinking_. this_milk to_ask token_BE token_is took
-5 try_a typo typo_. unauthorized unauthorized_. usually
-5 usually_eat valid_. version_number visas visas_. visiting
-5 visiting_. w w,the w_. was_closed was_incorrect was_long
-5 we_went went went_bowling what_to whats when_the wont
-5 work,BUT work_. work_was would_NOT would_never wrong_chat
-5 wrong_version year_OLD year_old yoga yoga_I yoga_ive
-5 you_cant you_know you_noted you_recommended you_suggested
-5 you_there §_has い_NOT い_た か_り く_わ し て_困 でも_好 でも_高 と_子 ど_も
-5 なく_中 の_量 は_薬 み_は も も_WRONG も_で よ_く り_NOT り_ません れ わ_か を 不_下
-5 不_啦 不_重 不好意思_. 不对_. 不是_私 不是_诗 个_吧 什么_胃 今 今_日 代 代_码 伞 伞_. 你_就
-5 你_帮 你_推荐 你_没有 便 停_不 像_BE 像_是 其实 再_讲 写 刚_提 到_回 到_的 办 单_金 去_了
-5 又 双_子 句_话 叫_成 吃_过 同事_老 吗_. 周 周_六 味_は 味_道 回_复 困 复_. 大_人 好_み
-5 姓_汤 子_BE 子_BUT 子_でも 子_ど 子_是 安_排 实_在 密_连 对,I 对_孩 小_杨 尬 尬_.
-5 就_纠正 就_这 尴 尴_尬 已经_吃 已经_有 带_伞 帮_我 开_心 开_门 录 得_好 心 怪_I 怪_我 想_说
-5 想_问 成_小 成_散 我_算 或 找 投 投_诉 报 据 据_BE 据_是 排_了 接 接_. 接_NOT 接_下
-5 接_不是 提_到 收_到 散 散_文 数_据 新,I 新_THEY 新_同事 明明_姓 是_你 是_没 有_安 服_穿
-5 机_已经 杨 杨_. 查_查 样_对 根本_停 汤_. 没_什么 没_带 没_收 没_试 没有_搞 法_再 班 电 登
-5 的_代 的_耳 的_连 的_问 真_BE 真_是 真_的 码_能 确实 确实_是 私_密 穿_WRONG 穿_反了
-5 第_VALUE 第_三 等_. 纠正_我 编_译 置 老_把 耳 耳_机 胃 胃_口 能 能_跑 薬 薬_の 衣,尴 表
-5 要_投 要_睡 记_着 诉 诉_. 诗_. 说 说_呢 说_完 请 请_重 谢 谢_. 账,I 账_单 账_号 跑 轻
-5 输 这_样 连 连_接 迟 迟_到 送 道_WRONG 都_NOT 都_SAID 重_来 重_要 量_が 金_WRONG
-5 金_不对 错_. 门_. 难_. 预 题_. 高_い
-6 ASK>SAYS BE>>DO BE>>I BE>>THANKS BE>>WRONG BE>NO BE_NO
-6 BE_OLD BE_THANKS BE_stuck BUT>DO BUT_DO BUT_失 CHANGED>NOT
-6 CHANGED_NOT CHANGED_买 DO,NOT DO/5. DO>VALUE ERROR/5.
-6 ERROR>OLD I,想 I>THANKS I_expected I_head I_life I_might
-6 I_quite I_tried I_理 I_看 NO,NO NO>>NO NOT,就 NOT,都 NOT/5.
-6 NOT>>CHANGED NOT>FINE NOT_complain NOT_do NOT_sleep NOT_too
-6 NOT_want NOT_で NOT_下 NOT_太 OLD>>THAT OLD_song OLD_寝 SAID>>DO
-6 SAID_it SAID_个 SAID_着 SORRY>>I SORRY>>SORRY THANKS_for
-6 THAT>SAYS THAT_film THAT_tip VALUE>>ASK WRONG/5.
-6 WRONG>>VALUE WRONG>DO WRONG_politely WRONG_time WRONG_window
-6 YES/4. YOU>>BE YOU_BE YOU_OLD YOU_继 ^,YES ^,call ^,try
-6 ^ASK>>OLD ^BE>>BUT ^DO>>NOT ^I>>ASK ^NO>>THAT ^NOT>>FINE
-6 ^SORRY>>I ^WRONG>>NOT ^WRONG>>SORRY ^YES>>YES ^_call ^_e ^_i
-6 ^_id ^_try ^_不好意思 ^_写 ^_就 ^_查 ^_那 ^_都 ^_重 ^_間違 ^call>>I
-6 ^call>>NOT ^call>>OLD ^call>>VALUE ^the>>FINE ^the>>THEY
-6 ^人>>WRONG about about_taxes actually_i after as_YOU as_you
-6 at_VALUE at_five backwards backwards_. bank been_tired but_i
-6 call,NOT clock_in complain complain_once didnt_complain dont
-6 e expected_. expensive film_was first_one five_. gave_you
-6 had have_one head head_. her_. home_. how_do i i_already
-6 i_expected i_might i_quite i_tried id_BUT id_rather idea
-6 interview is_stale is_stuck it_NOT its_at kids_didnt kitchen
-6 kitchen_BE kitchen_is logo made_the me_at me_changed might
-6 might_be mistake_. mobile_. more_question my_head my_life
-6 never_tried not_before now_. of_. old_song on_mobile on_our
-6 once once_. password_. pin pin_BE pin_is politely politely_?
-6 question_about quite_like rather_not say_youre second_option
-6 sense sense_. song song_BE song_is soup soup_YOU soup_you
-6 stuck stuck_in suggest sushi sushi_. taxes taxes_. that_film
-6 that_tip the_kitchen the_soup tip tip_YOU tip_you title
-6 token tried_sushi was_not way_. why would wrong_politely
-6 wrong_time wrong_window you_think い_ASK い_ますか し_い て_DO
-6 て_ください でも は_違 べ_て ますか ますか_. め_て もう_寝 ら 一_次 三 下_来 不_太 不好意思 么
-6 了_VALUE 些 些_. 人_と 会_NOT 会_SAID 会_不 会_出 你_是 你_继 做 入 再_发 写_.
-6 出_WRONG 出_错 刚_才 又_失 双 吗 在_NOT 块 块_. 失 失_眠 完_. 寝_ま 对_了 对的
-6 对的_. 已经_买 已经_到 式 影_NOT 影_不 您_的 我 我_明明 我_理 我_看 手 挺 换 推荐_的 教
-6 明_白 是_什么 是_对的 查_. 次 次_. 汤 没有_了 没有_过时 白 白_了 直 看_. 眠 眠_了 空 第_一
-6 算_错 给_的 继 继_续 续 续_. 网 老_BE 老_是 航 色 行_. 讲_. 话 该_CHANGED 该_NOT
-6 该_不 该_辞 近 都_明 钟 问 间_不对
-7 ASK>BE ASK>NOT ASK>WRONG ASK_do ASK_should ASK_样 BE/6.
-7 BE_THAT BE_YES BE_blind BE_correct BE_declined BE_raining
-7 BE_sad BUT>YES BUT_YES DO>>NOT DO>BUT DO_a ERROR/6. FINE/5.
-7 FINE_a I,SAID I,有 I>>ASK I>>THEY I_doubted I_had I_made I_要
-7 I_该 NO,NOT NO,leave NO,ま NOT_fair NOT_found NOT_hungry
-7 NOT_talk NOT_愧 NOT_时 NOT_饿 OLD>? SAID,I SAID>>WRONG THAT,the
-7 THAT_THANKS THAT_on THAT_本 WRONG,SORRY WRONG>>YES WRONG_cvc
-7 YES/1. YOU>>THAT YOU>>YES YOU_card YOU_刚 ^,ERROR ^,true ^,可
-7 ^,新 ^ASK>>THANKS ^BUT>>THANKS ^ERROR>>ERROR ^NO>>THANKS
-7 ^OLD>>DO ^SAID>>VALUE ^SORRY>>NOT ^YOU>>DO ^_how ^_leave
-7 ^_put ^_true ^_write ^_あなた ^_いいえ ^_他 ^it>>WRONG ^true>>BE
-7 ^true>>WRONG ^ま>>NOT ^对>>OLD ^时>>NOT a_hostel a_hotel
-7 about_sleep are_blind bats_BE bats_are blind blind_. book
-7 bread card_BE card_was changed_my clock coffee cv_. cvc
-7 cvc_. declined declined_. didnt_know dont_talk dont_think
-7 doubted doubted_YOU doubted_you fair film_BE five from_here
-7 getting go hostel hostel_. hotel hotel_. hungry hungry_.
-7 i_doubted i_had i_made idea_. incorrect_cvc is_that it_WRONG
-7 it_as it_from its_correct its_raining its_sad keep_going
-7 leave_it life life_. me_a need_a never_mind new nobody
-7 not_fair not_found not_hungry not_wrong now old_. on_monday
-7 option_. put raining raining_BUT raining_again rest_. right
-7 sad sad_. she sure_. talk talk_OLD talk_anymore thanks
-7 that_on that_wrong the,THEY the_clock the_cv the_kids
-7 think_. think_its this_. time trip true,bats until
-7 until_VALUE version want_a was_declined was_only what_should
-7 with_I write your_card あなた い_. い_あ いいえ いいえ_. が_NOT が_ない く
-7 だ_で つ は_や 一_段 不_想 不_愧 不_饿 不对_的 么_贵 也_NOT 书_I 书_我 了_YOU 了_你
-7 们_改 作_啦 你_刚 别 卖 口_. 吃 复 大丈夫 大丈夫_で 天_NOT 天_不 天_去 好了 好了_. 已
-7 店_今 很_喜 怎么_样 急_. 怪 愧 愧_BE 愧_是 我_要 我_该 我_说 我_错 排 改_天 文 时_間
-7 是_0 本_书 机_CHANGED 来 欢_. 气_了 没_时 特_别 的_第 睡_了 穿 菜 衣 衣_服 该 说_不是
-7 说_你 跑_. 路 那_本 間 間_が 間違_い 饭 饭_. 饿 饿_.
-8 ASK/6. BE>YES BE_真 BE_这 BUT,DO BUT,I BUT/1. BUT>SAID
-8 BUT>THANKS BUT_quite BUT_会 BUT_涨 FINE_で I,ASK I,BUT I/6.
-8 I>ASK I_tired I_wiped NO/3. NO>>FINE NOT>>THANKS NOT_expect
-8 NOT_get NOT_gonna NOT_important NOT_interested NOT_know
-8 NOT_something NOT_today NOT_tonight NOT_valid OLD_laptop
-8 OLD_帰 SAID/3. SAID>ASK SAID_goodbye SAID_诗 SAYS/4.
-8 SORRY>>NOT THAT>SORRY THAT_ASK THAT_beautifully VALUE>>WRONG
-8 VALUE>ASK WRONG>>SAID WRONG>>SAYS YOU,DO YOU_password
-8 ^,SORRY ^,人 ^NO>>FINE ^NOT>>SAID ^SORRY>>SORRY ^THAT>>YES
-8 ^_ERROR ^_FINE ^_any ^_ill ^_incorrect ^_just ^_never ^_怎么
-8 ^_有 ^对>>BE ^这>>ASK a_VALUE actually_quite already_have
-8 beautifully beautifully_. cv didnt_expect died died_.
-8 everything expect expect_THAT expect_that finally
-8 finally_died first_half fun fun_. gave_me gonna gonna_lie
-8 goodbye goodbye_to half_. have_plans horror i_can id_thought
-8 im_tired im_wiped important important_right interested
-8 interested_. it_. it_is know_. laptop_finally lie lie_.
-8 not_gonna not_important not_interested not_something
-8 not_today not_tonight not_valid old_laptop on_the only_the
-8 or_WRONG or_false our out_. outdated password_BE password_is
-8 quite_fun rest said_goodbye should_I should_i slow
-8 something_id start_. ten that_beautifully thats_what
-8 the_logo they thing_. think to_THEY to_her tonight tonight_.
-8 true_or valid were what_it wiped wiped_out wrong_? you_.
-8 your_password べ もう_帰 り_ま 人 今_天 会_写 你_还 写_诗 又_涨 发_WRONG 发_错 可
-8 喜 喜_欢 密 寝 对,BE 很_懂 得_不对 思_い 慢 懂_这 我_不 打,BE 提 时 是_真 是_这 服 来_.
-8 楚 欢 清_楚 的_不是 的_时 睡 翻 翻_译 要 诗_啊 说_. 过_了 还_会 还_记 门
-9 BE>? BE>BUT BE>NOT BUT_have DO/6. I>OLD I_to I_waiting
-9 NOT,YOU NOT>>NOT NOT>>THEY NOT>>YES NOT>SORRY NOT_now
-9 NOT_tried NOT_と NOT_空 OLD>I SAID>THEY SORRY/1. THANKS/1.
-9 THEY>YOU WRONG_? YOU,ASK YOU,WRONG YOU_は ^,BE ^,DO ^,翻
-9 ^BE>>BE ^BE>>THAT ^DO>>DO ^YOU>>I ^_THANKS ^_as
-9 ^_interesting ^_makes ^_they ^_work ^_可 ^_您 ^_翻 ^翻>>SAID
-9 ^翻>>WRONG ^翻>>YOU ^这>>NOT a_hurry as_it be_WRONG be_wrong
-9 critics critics_BE critics_were for_I for_me formal formal_.
-9 home hurry hurry_. i_havent im_waiting in_my interesting
-9 interesting_. is_it keep kids_NOT long makes_sense me_to my
-9 not_now nothing_WRONG nothing_wrong one_more out stale
-9 stale_. the_critics thought_of to_wait waiting_.
-9 were_mistaken work_BE あなた_は い_て が ない_と は_間違 や り 出_来 到_了 句
-9 吧_. 周_VALUE 在_没 家_店 帮 帰 帰_り 影 得_啊 怎么 思 您 打_WRONG 打_错 查 没_空 点
-9 电_影 知 空_. 翻,YOU 讲_讲 译_. 贵 贵_. 重
-10 ASK>OLD BE>OLD BUT>BUT BUT>VALUE CHANGED_到 I/4? I>>BE I_all
-10 NOT NOT,BUT NOT>>ASK NOT_OLD NOT_好 NOT_想 OLD>>BE SAID>THANKS
-10 SAID_BE SAID_to THAT>BUT WRONG>>YOU WRONG>NOT YES_. YOU_the
-10 ^,BUT ^,NO ^BE>>WRONG ^BUT>>BUT ^NO>>NO ^_can ^_dont ^_keep
-10 ^_my ^_no ^_nothing actually_. all_set before before_. bit
-10 can_you cant card film get got_it im_all in_I in_a key leave
-10 make monday of okay okay_. right_now set set_. something
-10 you_said you_the い_ない は_WRONG 不_好 买_了 出 对_. 急 想_SAID 方 有_点 样
-10 清 着_. 第 给 账 还_没
-11 ASK/4? BE_it BE_周 FINE/4. NO,THAT NOT,这 NOT_sure SAID>SAID
-11 SAID_SAID VALUE>>SAID YOU>YES YOU_SAID ^NO>>NOT ^THAT>>NOT
-11 ^THAT>>SORRY ^YOU>>SAID ^_SORRY ^_YES ^打>>VALUE a_bit
-11 a_question back bad expected found laptop mind_. not_sure
-11 old on question_. start still waiting want window window_. お
-11 だ と に_よ もう よ_っ 上_. 买 去_. 味 店 是_周 没 系 讲 错
-12 ASK/3. ASK>. BE>>THAT CHANGED_I DO DO_I I_excited I_想
-12 NO>>THAT NOT/4. NOT_mind NOT_nervous NOT_surprising OLD>ASK
-12 THAT_OLD ^,I ^,the ^I>>CHANGED ^I>>I ^_人 excited excited_.
-12 im_excited more nervous nervous_. not_nervous not_surprising
-12 surprising surprising_. to た_. と_思 ど 你_说 刚 我_想 打 有 本 译 试_. 诗
-12 难 题
-13 ASK>? I_. I_BUT NOT_很 SORRY SORRY>. THAT>>WRONG THEY>SAID
-13 WRONG/6? YOU_about YOU_right ^,对 ^,打 ^NOT>>YOU ^YOU>>ASK
-13 ^_もう ^_对 ^_打 ^打>>BE ^打>>WRONG know mind nothing sleep
-13 thought you_about youre_right て_. 不是_很 我_. 我_还 把 气 没有_. 考 试
-14 ASK/4. ASK_. I,BE NOT/3. NOT_WRONG SORRY_. YOU>>ASK
-14 ^THEY>>WRONG ^_ASK ^_SAID ^the>>NOT a_preference can do much
-14 that that_old tired_. tried 一 也 发 就 段 真 行 记_得
-15 NOT>>YOU NOT_吧 THEY/6. YES>. YOU/2. YOU>THANKS ^I>>BE
-15 ^YOU>>YES first im_not put_that the_first い ま_だ 不是_吧 太 懂
-15 我_已经
-16 ASK CHANGED>I DO>. THANKS/6. YES ^ASK>>WRONG as im_still
-16 incorrect password preference preference_. wait_. 再 好_.
-17 ERROR ERROR>. WRONG>? ^_is ^_没有 a_problem all clauses:1 did
-17 didnt id problem problem_. this tired too 下 到 去 道
-18 BE>WRONG DO>I FINE/2. OLD/6. SAID_. YOU>NOT ill
-19 BE_NOT OLD/4. SAID_得 THANKS_. YOU/3. ^I>>THEY or question
-19 wrong 对
-20 FINE FINE>. FINE_. NO>>NOT THANKS THANKS>. THEY>WRONG
-20 YOU_NOT ^the>>I it 看 着
-21 ^I>>WRONG ^_DO today_. was_wrong 天 得
-22 BE>>ASK ^YOU>>NOT was
-23 YOU>>WRONG
-24 today 还
-25 好
-26 不 很 想
-27 I>WRONG WRONG/6.
-29 ^I>>VALUE
-32 NOT>WRONG
"""
