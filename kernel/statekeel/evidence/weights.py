"""The detector's weights. `python -m tests.evidence.training` writes this file.

Each line has a weight, and then features that have it.
"""

from typing import Final

THRESHOLD: Final = 4
WEIGHTS: Final = """\
40 NOT_这
38 YOU>WRONG
35 WRONG/2. ^YOU>>WRONG
33 ^ASK>>I
29 THAT>OLD WRONG/1.
28 NO,the よ_.
27 ASK>>I NOT>RIGHT
26 ^I>>NOT ^I>>THAT is_wrong
25 BUT>I I,I OLD/1.
24 NOT_RIGHT YOU_WRONG
23 BUT>WRONG SAID>>BUT
22 I>>NOT ^I>>NO ^THAT>>OLD we youve
21 ^NO>>BE い_ま
20 I>THAT im_a 不是 的_BE 的_是
19 ASK>>NOT I_BE NOT_. THANKS>>BUT VALUE>>VALUE VALUE>VALUE
19 ^BUT>>WRONG ^I>>YOU ^NO>>VALUE ^YOU>>OLD disagree_.
19 i_disagree isnt not_it
18 BUT_SAID I>>YOU I>BE NO/5. NO>>VALUE NOT>>VALUE NOT>SAID
18 NOT_在 WRONG/4. YOU/6. ^,WRONG ^BUT>>NO ^WRONG>>WRONG
18 ^the>>YOU 在
17 ASK,I ASK>I BUT>THEY CHANGED/3. NO>>BE NOT>I NOT_it OLD>NOT
17 THAT>WRONG YOU>THEY YOU_ASK ^NOT>>BE it_was its_a name used
17 そ は 住 名 没_这 过
16 BE>>BE CHANGED_. I/6? I>NOT NO>>WRONG NOT>YES NOT_I NOT_YES
16 SAID>WRONG SAID_过 ^I>>SAID ^NO>>WRONG ^NOT>>RIGHT ^NOT>>YES
16 not_exactly python since 了_吧 早就 的_.
15 BE/4. BE_a CHANGED>THAT I,NOT NOT_quite SAID_I YOU>VALUE ^,§
15 ^BE>>NOT ^THAT>>ASK ^_不是 disagree in not_quite there this_BE
15 use じ 不是_这 说_过
14 FINE/6. I,YOU I_NO I_VALUE I_a NOT/6. NOT_VALUE SAID_了
14 WRONG/3. WRONG>YOU ^NO>>I ^_we address dont_have live
14 married married_. phone_number the_phone there_OLD
14 there_anymore その て_る 全 叫 我_是 这
13 ASK>CHANGED ASK>YOU BE_VALUE BE_on I>>SAID I>>THAT NO>NOT
13 NOT>>I NOT_exist SAID_忆 THAT_WRONG VALUE/3. ^BUT>>BE
13 ^BUT>>SAID ^WRONG>>I ^YOU>>BE ^_it ^_please ^_§ ^_そ
13 ^ま>>WRONG a_car doesnt_exist exist floor floor_. i_said
13 in_VALUE last number_BE number_is up ま_た 不_在 不是_. 前 啊 忆 早 条
13 记_忆 车
12 ASK/5. ASK>SAID BUT>>I BUT>>NOT BUT>>VALUE BUT>BE BUT_THEY
12 I_WRONG NO>BE NOT_ASK NOT_啊 NOT_的 SAID_VALUE SAID_for
12 THAT>>I THAT>RIGHT THAT_BE WRONG_. YOU/5. YOU>I ^,名
12 ^THANKS>>BUT ^_VALUE ^_youve ^_名 ^名>>WRONG a_rental allergic
12 allergic_to asked asked_for car_. exactly exactly_. exist_.
12 im_0 is lived not_how please rental rental_. second spelled
12 think_youre true と_WRONG よ 十 哪来 哪来_的 地_址 址 是
11 BE/3. BE>>BUT BE_in BUT/5. CHANGED>>YOU I_们 I_姓 NO,THEY
11 NO>>THEY NOT,BE NOT_ask NOT_married NO_THAT OLD>WRONG
11 OLD_NOT RIGHT/4. SAID>BE THAT/4. THAT/6. THAT_个 THEY/3.
11 WRONG_YOU YOU,I YOU>THAT YOU_have YOU_把 ^WRONG>>VALUE ^_OLD
11 ^_were ^_不对 a_daughter already_. australia australia_.
11 daughter daughter_. gitlab have_a hes how_it i_asked i_no
11 is_false not_married not_true number own quite_RIGHT
11 quite_right remember sam thats_my thats_wrong the_other
11 to_VALUE you_have youve_got て_い 不对 你_把 写_的 大 我_姓 谁 这_条 那_个
10 0 BE>>YOU BE>SAID BUT>>NO BUT>CHANGED BUT_WRONG CHANGED>>BE
10 CHANGED>FINE CHANGED_FINE DO>>I DO>NOT I>>NO I_allergic
10 I_work NO>>I NOT_SAID NOT_the OLD/3. SAID>NOT SAID_法 THAT>BE
10 THAT>NOT THAT_I THEY>>YOU WRONG_で YOU_I YOU_got ^NO>>THEY
10 ^THEY>>NOT ^YOU>>FINE ^_remember ^_その ^_别再 ^the>>VALUE
10 ^§>>WRONG actually_no address_BE address_is anna brother
10 brother_. car got_the im_allergic me_is other said_. to_0
10 work_at § す そ_う で_す 不用 个 二 们 作_了 别再 又_错 已经_不用 忆_WRONG 忆_違
10 我_不是 我_们 我_没有 才 早就_不 烟 说_法 跟 違_い
9 ASK_YOU BE>>NOT BUT>>BE BUT_I CHANGED CHANGED>CHANGED
9 CHANGED_了 DO_? DO_吧 I,THAT I_は NO,WRONG NO,second NO/6.
9 NO>THAT NOT>THANKS NOT_birds NOT_even NOT_lived NOT_main
9 NO_it NO_such THANKS,BUT THAT>>CHANGED VALUE_VALUE YOU,BE
9 YOU/5? YOU>>SAID YOU_DO ^,bats ^NOT>>VALUE ^OLD>>NOT
9 ^THAT>>THANKS ^_hes ^_second ^_the ^_记 ^bats>>NOT a_brother
9 agreed are_fine arent_birds ask_for bats_NOT bats_arent
9 birds birds_. calling didnt_ask dog dont_use have i_never
9 it_THANKS it_works k k_. miles miles_. no_it no_such one_.
9 such the_uk this_is uk uk_. work works_. years え_て 一下 一下_吧
9 不_. 不同意 个_人 你_写 你_的 反了 反了_. 号_码 啊_. 婚 就_CHANGED 年 弟 我_不同意 李
9 没有 没有_这 的_来 私_は 过_. 过_要
8 ASK_就 BUT,NO BUT>>SAID BUT_spelled BUT_than CHANGED>.
8 CHANGED>>BUT CHANGED>>OLD CHANGED>>THEY CHANGED_CHANGED
8 CHANGED_OLD DO/1? DO>OLD DO_update I,OLD I>BUT I_OLD I_the
8 I_才 NO>NO NOT_live NOT_used NOT_with NOT_姓 NO_BE NO_NO
8 OLD>CHANGED RIGHT>>BUT RIGHT_. SORRY_WRONG THANKS>>YOU
8 THAT>. THAT>CHANGED THAT_NOT THAT_the THEY/2. THEY>>SAID
8 THEY>I THEY_NOT VALUE/4. VALUE>>CHANGED WRONG,DO WRONG_哦
8 YOU,BUT YOU>. ^,THAT ^,totally ^,wait ^,そ ^,完 ^,誰 ^BE>>VALUE
8 ^BE>>YOU ^I>>BUT ^THAT>>THAT ^_BUT ^_not ^_python ^_still
8 ^_totally ^_wait ^_你 ^_我 ^_誰 ^it>>BE ^totally>>SORRY
8 ^totally>>WRONG ^wait>>SORRY ^wait>>WRONG ^§>>OLD ^そ>>NOT
8 ^好>>WRONG ^时>>WRONG ^誰>>NOT ^誰>>WRONG ^这>>SAID a_refund
8 actually_spelled answer_. any assuming blue cant_eat date_.
8 diabetes diabetes_. dont_live eat_shrimp even for for_VALUE
8 google im in_the is_0 it_BE java kids_. lists lived_there
8 main no_no not_my not_right not_the not_with note
8 please_update port python_lists rather_than refund refund_.
8 remember_? said_i sam_OLD sam_anymore should_be shrimp
8 shrimp_. sorry sorry_wrong spelled_stephen stephen stephen_.
8 thats thats_the the_address the_company the_date though
8 told_you tom totally totally,SORRY totally_WRONG
8 totally_wrong true_. wait_SORRY wait_sorry was_my what_you
8 with_sam か_. か_と じ_ゃ だ_よ と_間違 ません_か ゃ ゃ_NOT 不_姓 不对_吧 不对_哦
8 不是_main 们_CHANGED 们_已经 你_怎么 你_是不是 全_WRONG 八 分_支 北 只是 叫_小 同事
8 名_前 哦_. 址_WRONG 址_错 完_全 州 怎么_就 我_才 按 新_SAID 新_算 日 早_CHANGED
8 早就_辞 期 毕业 没有_啊 算_一下 言 誰 誰_か 週 那 那_是
7 0_now BE>>VALUE BUT>NOT BUT_CHANGED BUT_when CHANGED/4.
7 DO>>BUT DO_about I,这 I/3. I_down I_flights I_like I_live I_住
7 I_早 NO,I NO,文 NOT/2. NOT_australia NOT_owned NOT_work NOT_か
7 NOT_车 NO_. OLD>>DO OLD_CHANGED SORRY>WRONG THANKS>>I THAT
7 THAT>>BUT THAT>>SAID THEY>OLD VALUE/1. VALUE_now VALUE_点
7 WRONG,I WRONG_え YOU_keep YOU_sure YOU_used ^,OLD ^,austria
7 ^,whos ^,单 ^,搞 ^,端 ^BE>>I ^OLD>>OLD ^THAT>>RIGHT
7 ^THAT>>WRONG ^_austria ^_bats ^_since ^_whos ^_上 ^_什么 ^_分
7 ^_到 ^_单 ^_哪来 ^_搞 ^_文 ^_端 ^_跟 ^austria>>NOT ^whos>>I
7 ^完>>WRONG ^搞>>WRONG ^端>>WRONG ^这>>BE ^这>>I a_tesla about_I
7 actually ago ago_. any_kids austria austria_NOT austria_not
7 bats c c_. client config_. down_as false_. flights
7 flights_on for_a have_any i_like i_live i_only i_think
7 im_the it_again it_should keep_SAID kids last_year live_in
7 march me_down my_flights name_BE name_is never_owned ninth
7 ninth_. no_. not_australia owned owned_a port_is put_me
7 quote rate rate_. repo since_when spring spring_. tax_rate
7 team tesla tesla_. the_client the_ninth the_tax the_train
7 we_use were_on whos whos,I works years_. you_keep you_sure
7 you_used じ_WRONG じ_間違 た_同 っ_と で で_DO で_ください る_. わ_NOT わ_ない
7 を_し 万 不同意_你 不对_了 东 个_命 京 们_NOT 件_叫 份_WRONG 会_开 像_WRONG 像_不对
7 全_错 写_得 口_WRONG 口_不对 叫_config 同_じ 哦 姓 子_. 就_不对 年_份 开_车 我_住
7 我_早 抽 抽_烟 改_DO 改_一下 明 是_谁 最 根本 没有_车 狗 猫 的_说 答 老_SAID 记_成 谁_?
7 车_. 车_ASK 车_吗 过_这 这_BE 这_就 这_是 都_CHANGED 間違_え
6 ASK>>THEY ASK>>VALUE ASK>BUT ASK_I ASK_搞 ASK_老 ASK_配 BE,the
6 BE>. BE>THEY BE_SAID BE_pronounced BE_下 BUT/2. BUT>>CHANGED
6 BUT>>THAT BUT>NO BUT_NO BUT_NOT BUT_to BUT_单 CHANGED>OLD
6 CHANGED_THAT DO>BE DO_vim FINE_jira I,跟 I/5. I_anna I_name
6 NO,priya NO,python NO,third NO,分 NO>YOU NOT,go
6 NOT,javascript NOT,the NOT>YOU NOT_THEY NOT_emacs NOT_github
6 NOT_hannah NOT_have NOT_java NOT_own NOT_python NOT_会 NOT_周
6 NOT_抽 OLD>. OLD_. OLD_work SAID>>SAID SAID>DO SAID>VALUE
6 SAID_周 SAID_成 SAYS SAYS>. SAYS_. SORRY/3. THAT>>DO
6 THAT>>VALUE THAT>>YOU THAT>ASK THAT>VALUE THEY/4. THEY_.
6 THEY_BE THEY_a THEY_了 VALUE>YOU WRONG_BUT WRONG_吧 WRONG_特
6 WRONG_确 YOU YOU,到 YOU>>VALUE YOU>OLD YOU_notes ^,ち ^,で ^,ま
6 ^,全 ^,啊 ^,才 ^,順 ^I>>DO ^THAT>>DO ^THAT>>SAID ^THEY>>OLD ^_I
6 ^_WRONG ^_contrary ^_except ^_javascript ^_obsolete
6 ^_outdated ^_priya ^_she ^_third ^_ち ^_で ^_人家 ^_全 ^_啊 ^_才
6 ^_改 ^_順 ^it>>I ^the>>SAID ^ち>>WRONG ^で>>DO ^で>>NOT ^で>>SAID
6 ^全>>WRONG ^别>>SAID ^啊>>I ^啊>>NOT ^才>>I ^才>>NOT ^这>>CHANGED
6 ^順>>WRONG a_garden about_my android android_. anna_NOT
6 anna_not anymore_. applies are_out at_google at_zero but_im
6 called calling_me capital case_. company_owns contrary
6 contrary_to curl curl_. date degree develop develop_.
6 didnt_say doesnt_. dont_even dont_own down drink emacs
6 emacs_. even_have except exists exists_in false free garden
6 garden_. github github_. gitlab_NOT gitlab_not google_.
6 hannah hannah_. here_OLD here_anymore hes_not i_told i_use
6 i_work im_anna in_curl in_january is_in is_on isnt_what
6 it,BUT it_used its_0 its_pronounced ive_since january
6 january_. java_. javascript javascript_. jira jira_了 job_BE
6 job_is laptop_. like_I like_i lists_start longer_work mac
6 mac_. main_. manager_. meant_the my_name my_old name_.
6 not_emacs not_github not_hannah not_java not_python
6 note_about notes notes_on on_gitlab option_exists own_a owns
6 owns_it person port_BE pounds priya pronounced python_.
6 recipe repo_BE repo_is says says_. second_floor second_shelf
6 she_doesnt shelf shelf_. shes since_switched soy start_at
6 stop_calling such_option tax team_. than that_isnt the,BUT
6 the_capital the_port the_repo the_timeout third_floor
6 this_are timeout to_ASK to_android to_what told up_with
6 update use_vim vim vim_NOT vim_not work_here work_there
6 wrote year_. you_i your_note your_notes zero zero_. §_WRONG
6 §_错 う_じ え が_逆 す_. す_よ た_WRONG た_間違 ち ち_ょ で_た の_. の_漢 ま_す め_を
6 ゃ_ない ょ ょ_っ ら_め を_SAID を_言 ん 一_开 一_样 不_抽 不准_确 不是_周 不用_jira 不错
6 不错_. 之前_的 了_什么 亲 人家 会 会_议 你 假 儿 先 六_不是 养 円 利 别_老 到_底 前_の 华
6 单_身 压根 又_没 叫_develop 合 同 同事_了 名_字 周_一 周_日 哪有 啊,I 啊_? 啡_了 回_事
6 在_腾 大_WRONG 大_错 字_SAID 字_が 字_写 学 底 底_ASK 底_怎么 店_OLD 得_不准
6 怎么_配 成_I 成_我 我_同事 才,I 才_NOT 支 支_叫 早_NOT 早_不 是_下 是不是_搞 月 来_週
6 海 漢 漢_字 点_了 烟_了 特_WRONG 特_错 电_话 番 番_が 相反 相反_. 确_. 维 老_推荐 职 腾
6 腾_讯 西 订 认 讯 讯_了 记_的 语_. 说_反了 说_周 还_单 这_不是 这_回 逆_で 週_だ 错_特 陈
6 順 順_番 頼 頼_ん
5 0_k ASK,nothings ASK_it ASK_meeting ASK_时 BE BE>>CHANGED
5 BE_I BE_max BE_oat BE_smyth BE_spelled BE_另 BE_学 CHANGED>>NO
5 CHANGED_handed DO>>CHANGED DO_BE DO_drop DO_redis DO_trello
5 FINE>I FINE_km FINE_に I,dogs I,peanuts I,the I,别 I>>FINE
5 I>DO I>NO I>SAYS I_SAID I_THEY I_calendar I_drink I_idea
5 I_job I_laptop I_own I_teach I_ticket I_up I_wish I_今 I_家
5 I_重 NO,BE NO,BUT NO,そ NO,妹 NO>CHANGED NO>SAID NOT>>BUT
5 NOT>>DO NOT>DO NOT_rex NOT_住 NOT_鱼 OLD,I OLD/2. OLD>>CHANGED
5 OLD>>YOU OLD>YOU OLD_YOU OLD_news OLD_the OLD_按 OLD_用
5 RIGHT>>SAID SAID,BUT SAID>RIGHT SAID_WRONG SAID_smith SAID_它
5 SAYS/2. SAYS/3. SORRY,NO SORRY>>NO THANKS_guess THAT>NO
5 THAT_memory THEY,YOU THEY>>VALUE THEY_else THEY_twins VALUE
5 VALUE,NOT VALUE>. VALUE>>BUT VALUE_. VALUE_NOT VALUE_k
5 VALUE_looks VALUE_个 WRONG>>DO WRONG_了 YOU>BUT YOU_attributed
5 YOU_made YOU_seem ^,huh ^,lisbon ^,大 ^,好 ^,頼 ^,鲸 ^ASK>>NOT
5 ^ASK>>RIGHT ^ASK>>YOU ^BE>>SAYS ^BUT>>I ^DO>>I ^NO>>ASK
5 ^NO>>CHANGED ^NOT>>I ^OLD>>BE ^SAID>>THANKS ^SORRY>>NO
5 ^THAT>>CHANGED ^THEY>>I ^WRONG>>SAID ^_check ^_delete
5 ^_didnt ^_dogs ^_her ^_huh ^_lisbon ^_peanuts ^_theyre ^_tom
5 ^_别 ^_哪有 ^_哪还有 ^_失效 ^_妹 ^_完 ^_是 ^_更 ^_现 ^_私 ^_頼 ^huh>>I
5 ^it>>BUT ^lisbon>>NOT ^whos>>NOT ^§>>BE ^§>>CHANGED ^一>>NOT
5 ^别>>BUT ^大>>WRONG ^时>>VALUE ^頼>>NOT ^鲸>>BUT ^鲸>>NOT a_budget
5 a_grant a_hatchback a_loan a_mac a_nurse a_sedan a_student
5 actually_left actually_my already any_emma any_more anymore
5 are_you ask attributed attributed_to be_closer be_travis
5 budget but_youve calendar calendar_VALUE calendar_friday
5 can_drop cat cats_. check checked checked_the cilantro
5 closer closer_to config date_you default default_BE
5 default_is delete didnt_i didnt_like docker docker_.
5 docs_the dog_BE dog_is dogs dogs_BE dogs_are dont_work
5 drink_BUT drink_rather drop drop_THAT drop_that emma emma_.
5 emma_? fifteen fifteen_. fifty fifty_. figure figure_for
5 for_march for_years gave_is gitlab_. got_my got_promoted
5 graduated_already grant grant_. guess_. handed handed_.
5 hatchback hatchback_. have_NOT have_never his his_. host_BE
5 host_is huh huh,I huh_? i_drink i_sold i_teach i_wish
5 im_actually in_spain is_called is_max is_spelled is_the
5 isnt_his isnt_in its_oat its_smyth ive_never just_checked
5 keep_calling km km_like know_any left_handed like_. lisbon
5 lisbon_NOT lisbon_isnt loan loan_. longer looks_WRONG
5 looks_wrong march_looks max max_NOT max_not me_up meeting
5 meeting_? milk_I milk_i mixing mixing_me more_. my_calendar
5 my_idea my_job my_laptop my_ticket my_two need_km
5 never_mentioned never_used news_. no_its no_we not
5 not_anymore not_rex nothings_on nurse nurse_NOT nurse_not
5 oat oat_milk of_the old_news on_0 on_a on_this only order
5 peanuts peanuts_BE peanuts_are phone played postgres
5 promoted promoted_. quote_YOU quote_you recipe_I recipe_i
5 redis redis_any retired_. rex rex_. right_. said sedan
5 sedan_. seem seem_to shellfish shellfish_. shut smith
5 smith_. smyth smyth_. sold someone someone_else soy_. spain
5 spain_. student student_. sure_? teach than_soy that_is
5 that_memory the_blue the_case the_default the_figure
5 the_host the_library the_plan the_quote the_version theyre
5 theyre_twins think_im think_youve though_. ticket
5 ticket_SAYS ticket_says to_I to_cats to_gitlab to_me
5 to_shellfish to_twain travis travis_. trello trello_OLD
5 trello_anymore twain twain_NOT twain_isnt twins twins_.
5 up_ASK up_what use_redis use_trello used_docker used_miles
5 using was_actually week_. what_meeting when_do whos_emma
5 wish wish_. with_THEY with_someone wrote_smith you_assumed
5 you_attributed you_can you_made you_seem you_wrote
5 youre_mixing youve_put §_BE §_CHANGED §_is §_已经 い_ません う す_の
5 そ,FINE そ_ん ちが て_NOT で_ない な ない_. に_も に_見 は_あ も_り り_を る る_よ
5 を_出 ん_で ん_な 一,NOT 一_年 不_一 不_不 不_住 不是_说 不是_那 不是_鱼 个_意 为 为_干
5 么_说 九 了_根本 事_. 二_. 人_. 什么_时 从 休_假 会_改 但_我 作废 候 候_SAID 候_说
5 假_. 先_に 公 出_す 别再_按 别再_用 到_VALUE 到_十 前_に 务_. 北_京 十_点 华_为 厌
5 又_不是 发_布 另 可_没 同事_. 哥 哪有_这 哪还有 喝 在_华 大_VALUE 大_二 天_休 妹 妹_で
5 姐_. 姓_李 姓_黎 孩 小 就_毕业 已经_过时 布 布_会 干_过 年_. 店_早就 开_. 开_了
5 得_THANKS 得_WRONG 得_不错 想_多 我_什么 我_今 我_只是 我_哪来 我_家 我_早就 我_重
5 才_大 按_OLD 按_之前 收_费 改_到 新_DO 新_一下 日_. 时,发 时_候 是_另 是_学 更 最_讨
5 月_. 李_NOT 李_不 条_SAID 根本_没有 正 正_好 毕业_了 没_在 没_问 法 法_. 生_日 的_不
5 直_在 码_. 确 种 种_事 積 積_も 纠正_你 结_婚 药 要_CHANGED 要_收 要_辞 見_積 讨 讨_厌
5 让 议_. 说_了 费 费_的 跟_YOU 跟_你 身_. 这_NOT 这_SAID 这_WRONG 这_不对 这_种
5 逆 違 都_. 都_RIGHT 都_对 配_. 链 链_接 问_这 间_有误 面_. 鱼_. 鱼_BUT 鱼_又 黎
5 黎_.
4 ASK/1? ASK>>BE ASK>ASK ASK>THANKS ASK_BUT ASK_pays ASK_个
4 BE,NOT BE,YOU BE>YOU BE_asthma BE_katherine BE_norwegian
4 BE_systemctl BE_upstairs BE_日 BUT BUT/3. BUT/6? BUT>?
4 BUT>OLD BUT_applies BUT_in BUT_lived BUT_talked BUT_名 BUT_忘
4 CHANGED>BUT CHANGED_last CHANGED_to CHANGED_淘 CHANGED_职
4 DO>>SAID DO>CHANGED DO_BUT DO_change FINE>SAID FINE_预 I,北
4 I>. I>>BUT I>>I I>>OLD I>? I_address I_agreed I_birthday
4 I_ceo I_cousin I_dave I_hate I_hated I_lactose I_really
4 I_son I_take I_从 I_去 NO,VALUE NO,tom NO,来 NO>>ASK NO>I
4 NO>VALUE NOT/6? NOT>ASK NOT>NOT NOT_agreed NOT_diabetes
4 NOT_eat NOT_england NOT_fahrenheit NOT_fifty NOT_missouri
4 NOT_npm NOT_oregon NOT_played NOT_pounds NOT_pregnant
4 NOT_there NOT_养 NOT_博 NOT_叫 NOT_合 NOT_喝 NOT_学 NOT_用 NOT_结
4 NOT_维 NOT_能 NOT_认 NOT_让 NOT_院 NO_I OLD/5. OLD>>VALUE OLD_BE
4 OLD_take OLD_号 OLD_就 RIGHT_象 SAID>>BE SAID>>YOU SAID_FINE
4 SAID_OLD SAID_anna SAID_the SAID_up SAID_が SAID_わ
4 THANKS>>NOT THANKS_letter THANKS_try THAT,ASK THAT>>ASK
4 THAT>>BE THAT_command THAT_module THAT_package THAT_simply
4 THAT_team THAT_は THAT_条 THEY_in THEY_names VALUE>SAID
4 VALUE>WRONG VALUE_YOU VALUE_years WRONG,the WRONG>>NOT
4 WRONG_command WRONG_way YES/2. YES>>DO YOU>>BUT YOU>>NO
4 YOU>YOU YOU_VALUE YOU_answer YOU_just YOU_to YOU_听 YOU_咋
4 YOU_多 YOU_想 ^,cambridge ^,celsius ^,fifteen ^,hold ^,kilos
4 ^,portland ^,springfield ^,サ ^,一 ^,上 ^,地 ^,小 ^,年 ^,并 ^,恰 ^,正
4 ^,硕 ^,計 ^,这 ^,部 ^,金 ^,顺 ^BUT>>VALUE ^SAID>>BUT ^THAT>>BE
4 ^THEY>>YOU ^WRONG>>THEY ^YOU>>THEY ^_NOT ^_THAT ^_YOU
4 ^_cambridge ^_celsius ^_fifteen ^_havent ^_hold ^_ive
4 ^_kilos ^_noo ^_nooo ^_portland ^_springfield ^_there
4 ^_theres ^_though ^_ありがとう ^_いや ^_それ ^_サ ^_五 ^_勘 ^_北 ^_哪是 ^_地
4 ^_大 ^_小 ^_年 ^_并 ^_恰 ^_来 ^_正 ^_硕 ^_税 ^_計 ^_过时 ^_部 ^_金 ^_顺
4 ^cambridge>>NOT ^celsius>>NOT ^fifteen>>NOT ^hold>>OLD
4 ^hold>>THAT ^huh>>NOT ^it>>OLD ^kilos>>NOT ^portland>>NOT
4 ^springfield>>NOT ^the>>WRONG ^theres>>YOU ^this>>ASK
4 ^this>>BUT ^this>>I ^wait>>ASK ^§>>RIGHT ^サ>>WRONG ^上>>OLD
4 ^上>>THAT ^别>>RIGHT ^别>>YOU ^单>>BE ^单>>NOT ^名>>BE ^名>>SAID
4 ^地>>WRONG ^大>>BE ^大>>I ^小>>ASK ^小>>BE ^小>>I ^年>>WRONG
4 ^并>>NOT ^恰>>WRONG ^搞>>YOU ^正>>SAID ^正>>WRONG ^硕>>NOT ^等>>BE
4 ^等>>OLD ^等>>THAT ^計>>SAID ^計>>WRONG ^这>>WRONG ^部>>WRONG
4 ^金>>VALUE ^金>>WRONG ^顺>>WRONG a_beginner a_c a_cheese a_dog
4 a_k a_mechanic a_pilot a_surgeon a_toddler a_woman
4 about_going actually_its ages ages_OLD ages_ago agreed_.
4 agreed_on alone american american_. anna_. anya anya_.
4 applies_to are as_the assumed assuming_i assuming_im asthma
4 asthma_. at_ibm at_shell bathroom bathroom_. been_coding
4 before_the beginner beginner_. birthday blue_line board
4 board_. book_I book_i budget_. but_thats cafe cafe_YOU
4 cafe_you cambridge cambridge,NOT cambridge_massachusetts
4 celsius celsius,NOT celsius_. ceo ceo_any check_it cheese
4 cheese_board chicago chicago_. cilantro_. clauses:2
4 client_ASK client_who coding coding_for colleague
4 command_doesnt company cousin cousin_. dave dave_?
4 deprecated_. dont_. email email_. england england_.
4 fahrenheit fahrenheit_. fifteen,NOT file fix_it font font_BE
4 font_is for_ten friday_you gave_up glasgow glasgow_. gluten
4 gluten_free go_to golf golf_. good_try got_I grade grade_.
4 hate hate_cilantro hated hated_. have_diabetes have_kids
4 havent_i havent_lived her_names hes_my hold hold,THAT
4 hold_on i_hate i_hated i_meant i_really i_take ibm ibm_.
4 illinois illinois_. im_lactose im_left in_YOU in_chicago
4 in_glasgow in_second in_texas in_toronto in_your info
4 intolerant intolerant_YOU intolerant_you is_upstairs
4 isnt_diabetes isnt_the isnt_there it,BE its_asthma
4 its_katherine its_norwegian its_systemctl japan japan_.
4 just_SAID katherine katherine_with kids_? kilos kilos,NOT
4 kilos_. lactose lactose_intolerant last_spring leak leak_BE
4 leak_is letter letter_. library link link_YOU link_you
4 live_there lived_in longer_take maine maine_. massachusetts
4 massachusetts_. may_. me_dave meant mechanic mechanic_.
4 memory mentioned_isnt metformin metformin_. method missouri
4 missouri_. mistake_in mornings mr mr_. ms ms_. my_address
4 my_birthday my_cousin my_son my_work names names_anya
4 never_agreed never_lived never_played never_worked news
4 nice_letter nights nights_. noo noo_. nooo nooo_thats
4 norwegian norwegian_. not_correct not_england not_fahrenheit
4 not_fifty not_missouri not_npm not_oregon not_our not_pounds
4 not_pregnant npm_. office_BE office_is on_THAT on_that
4 one_in one_thing only_applies only_lived only_talked oregon
4 oregon_. our_ceo own_it package_NOT package_doesnt paris
4 paris_in pays pays_. person_. pilot pilot_NOT pilot_not plan
4 played_golf please_change please_fix pork_? portland
4 portland,NOT portland_maine pounds_. pregnant pregnant_.
4 priya_runs project put_saturday quite_. really_do rent rome
4 rome_. round round_. running_. runs_THAT runs_that
4 saturday_. say_that second_grade shell shell_. shes_a
4 shes_in shes_not simply simply_NOT simply_not sister_BE
4 sister_is son springfield springfield,NOT
4 springfield_illinois src still_in stop stopped suggested_a
4 summary surgeon surgeon_. systemctl systemctl_.
4 take_metformin talked talked_about ten_years texas texas_.
4 that_command that_doesnt that_module that_package that_team
4 that_was thats_incorrect thats_simply the_bathroom the_cafe
4 the_font the_leak the_link the_paris the_second there_a
4 there_for theres theres_a this,check this_NOT this_isnt
4 timeout_BE timeout_is to_japan to_rome toddler toddler_now
4 tom_SAID tom_wrote toronto toronto_. try_. up_running
4 update_it upstairs upstairs_. using_I using_my vegetarian
4 wait_ASK wait_what way_round we_agreed we_never we_own
4 what_. what_we who_pays why_are woman woman_. work_number
4 worked_at wrong_command wrong_way wrote_anna wrote_that year
4 you_assuming you_friday you_just you_remember you_to
4 your_answer ありがとう ありがとう_. い_う いや いや_. う_. う_い う_っ う_意
4 が_WRONG が_ま それ それ_は た_よ ちが_っ っ でも_名 と_違 に_い に_は は_OLD は_経
4 ま_WRONG ま_ちが もう_その サ サ_ー バ バ_ー ー_バ ー_名 一_个 上,按 上_SAID 上_写
4 不_叫 不_合 不_喝 不_维 不_能 不_认 不是_了 不是_博 不用_预 业_务 东_. 个_不对 个_功 个_小
4 个_链 个_零 乘 九_点 了_I 了_我 二_十 京_BE 京_是 人家_明明 今_は 以前_. 们_OLD 们_早就
4 们_没有 份_不对 会_日 位 位_BE 位_是 住_杭 作废_了 你_听 你_咋 你_多 你_想 你_我 你_编 信
4 信_息 倒闭 倒闭_了 儿_子 元 元_. 公_. 公_告 养_狗 写_了 刘 初 删 别,就 功_能 千 单,NOT
4 单_位 南 博_士 去年 去年_就 又_忘 另_一 只_有 只是_说 吃_辣 合_作 名,BE 名_が 吧_YOU
4 吧_你 告_里 味_で 咋 咋_BUT 咋_又 咖 咖_啡 哪_个 哪是 啡 喝_咖 嗯,I 嗯_? 在_住 在_成
4 在_武 在_群 址_. 士 士_. 多_SAID 多_写 天_的 女 好_SAID 好_说 婚_. 子_啊 字_打
4 学_生 孩_子 宇 宇_. 家_NOT 家_没有 对_象 小,I 小_宇 小_雨 就,I 州_. 州_了 已经_淘 干
4 并 并_NOT 序_WRONG 序_反了 库_CHANGED 库_已经 张 得_纠正 息_OLD 息_过时 恰
4 恰_WRONG 恰_恰 恰_相反 意_味 我_从 我_去 才_不是 护 护_了 按_今 接_OLD 接_失效 搞_错
4 整_体 文_件 新 新_的 日_SAID 日_期 日_记 日_语 旧_号 明明_是 明明_要 是_三 是_两 是_以前
4 是_日 更_新 期_YOU 期_你 条_笔 条_记 杭 杭_州 案_OLD 案_作废 次_THAT 次_那 武 武_汉
4 汉 汉_. 汰 汰_了 没_养 没_啊 没_用 没_结 没_让 没有_院 法_CHANGED 法_已经 浦 浦_东 淘
4 淘_汰 火 狗_啊 王_? 现_在 理_部 的_THAT 的_信 的_在 的_订 的_车 的_那 的_都 硕 硕,NOT
4 硕_士 租 税 空_腹 笔 笔_SAID 笔_记 等,THAT 等_下 算_が 経 経_理 约_. 经 经_理 维_护
4 编_的 署 署_が 群 群_公 老_公 职_了 肉 能_NOT 能_不 能_空 腹 腹_吃 药_NOT 药_不 表
4 要_涨 要_预 言_わ 計 計_SAID 計_算 订_单 让_YOU 让_你 记_过时 讲_的 识_. 话_号 说_不用
4 象 走 走_了 辞 辞_职 辣 辣_. 这,I 这,改 这,新 这_药 退休 那_条 部,今 部_に 部_署 配 酒
4 里_. 问_了 队 队_. 阿 院 院_子 零 零_. 青 顺_序 预_约
3 0_円 0_届 ASK>>RIGHT ASK_? ASK_亲 ASK_女 BE,because BE>CHANGED
3 BE_based BE_blue BE_hers BE_last BE_next BE_sam BE_signed
3 BE_上 BE_女 BE_明 BE_测 BE_白 BE_表 BE_要 BUT,BE BUT,canberra
3 BUT,mornings BUT>. BUT>>ASK BUT>>SAYS BUT>>YOU BUT_asking
3 BUT_using BUT_选 CHANGED>>NOT CHANGED_BUT CHANGED_年 CHANGED_烟
3 DO>>BE DO>>VALUE DO>SAID DO>THAT DO_needs DO_postgres
3 DO_yarn I,NO I,上 I,前 I,在 I>>DO I>CHANGED I_ASK I_NOT
3 I_afraid I_allergies I_an I_brothers I_busiest I_chris
3 I_cups I_degree I_dog I_from I_gluten I_have I_married
3 I_mike I_miles I_ms I_niece I_sir I_surname I_vegetarian I_只
3 I_叫 I_可 I_弟 I_有 NO,it NO,water NO>OLD NO>RIGHT NOT,I NOT>>NO
3 NOT_NOT NOT_THANKS NOT_call NOT_mine NOT_order NOT_signed
3 NOT_smoke NOT_swim NOT_tom NOT_っ NOT_よ NOT_一 NOT_亲 NOT_健
3 NOT_全 NOT_含 NOT_哥 NOT_如 NOT_孩 NOT_弟 NOT_往 NOT_海 NOT_澳 NOT_离
3 NOT_约 NOT_队 NO_OLD NO_sense OLD,现 OLD>>I OLD>>SAID OLD>OLD
3 OLD_a OLD_email OLD_的 RIGHT_at RIGHT_く SAID/5? SAID>>NOT
3 SAID>>VALUE SAID>THAT SAID_has SAID_linux SAID_manchester
3 SAID_orders SAID_っ SAID_明 SAID_这 SORRY,BUT SORRY>>BE
3 SORRY>>BUT SORRY>>THAT THANKS,one THANKS_anyway THANKS_at
3 THANKS_summary THAT,THANKS THAT,YOU THAT>>RIGHT THAT_?
3 THAT_address THAT_number THAT_one THAT_recipe THAT_辆
3 THEY>>THEY THEY>BE THEY_I THEY_姓 VALUE>NOT VALUE_projects
3 VALUE_乘 VALUE_位 VALUE_円 VALUE_届 VALUE_条 VALUE_楼 VALUE_片
3 WRONG,BE WRONG>THEY WRONG_THAT WRONG_alex WRONG_end
3 WRONG_person WRONG_up WRONG_い YES>>CHANGED YOU,the YOU,配
3 YOU>>CHANGED YOU_do YOU_info YOU_memory YOU_must YOU_record
3 YOU_redo YOU_sent YOU_using YOU_理 YOU_确 YOU_答 ^,YOU ^,bella
3 ^,delete ^,er ^,forget ^,half ^,hang ^,it ^,penguins ^,read
3 ^,sydney ^,theres ^,あ ^,再 ^,别 ^,千 ^,半 ^,悉 ^,想 ^,更 ^,真 ^,肉
3 ^BUT>>THEY ^NOT>>THEY ^OLD>>I ^SORRY>>BE ^SORRY>>BUT
3 ^SORRY>>THAT ^THANKS>>BE ^THANKS>>NOT ^THANKS>>YOU
3 ^WRONG>>BE ^WRONG>>DO ^YOU>>NO ^YOU>>VALUE ^YOU>>YOU ^_ana
3 ^_because ^_bella ^_canberra ^_deprecated ^_er ^_forget
3 ^_half ^_mornings ^_nothings ^_penguins ^_read ^_stop
3 ^_sydney ^_water ^_あ ^_作废 ^_先 ^_再 ^_前 ^_千 ^_半 ^_又 ^_官 ^_并非
3 ^_悉 ^_按 ^_早就 ^_最 ^_火 ^_無 ^_真 ^_肉 ^_駅 ^bella>>BUT ^bella>>DO
3 ^bella>>THEY ^delete>>BE ^delete>>NOT ^delete>>RIGHT
3 ^delete>>THAT ^do>>BUT ^do>>VALUE ^er>>NO ^er>>VALUE
3 ^forget>>CHANGED ^forget>>I ^forget>>THAT ^half>>I
3 ^half>>NOT ^hang>>I ^hang>>SAID ^hang>>YOU ^penguins>>NOT
3 ^read>>BUT ^read>>SAYS ^sydney>>NOT ^theres>>WRONG ^try>>NOT
3 ^try>>THAT ^§>>SAID ^あ>>WRONG ^再>>BE ^再>>BUT ^再>>VALUE
3 ^别>>THEY ^千>>NOT ^半>>NOT ^大>>CHANGED ^大>>VALUE ^大>>YES
3 ^悉>>NOT ^想>>BUT ^想>>I ^想>>THEY ^把>>CHANGED ^把>>I ^把>>THAT
3 ^搞>>BE ^日>>VALUE ^时>>BE ^时>>BUT ^更>>DO ^更>>I ^更>>NOT ^真>>ASK
3 ^真>>BE ^真>>SAID ^真>>VALUE ^老>>ASK ^老>>BE ^老>>THEY ^肉>>NOT
3 ^肉>>SAID a_cat a_mistake a_month a_promise a_vet about_THEY
3 about_her about_the account account_. actually_shes
3 actually_the address_. afraid afraid_THAT afraid_thats alex
3 alex_. allergies_BE allergies_is ana ana_BE ana_is anyway
3 anyway_. arctic arctic_. as_mr asking asking_about
3 assumed_linux austin austin_. author author_. away away_last
3 bacon bacon_. based based_in be_0 be_VALUE because because_I
3 because_my been_CHANGED been_discontinued behind behind_.
3 bella bella,DO bella_passed blue_. boils boils_at brothers
3 brothers_name busiest busiest_time by called_orders canberra
3 canberra_BE canberra_is cancel cancel_it cant_swim capital_.
3 capital_of case cat_. cats changed_. chris chris_. clarke
3 clarke_. client_. close comes comes_to command confused
3 confused_my contract correction_. cups cups_. dana deadline
3 deadline_BE deadline_is deadlines deadlines_the degree_BE
3 degree_is delete,BE delete_THAT delete_that denver_last
3 deprecated discontinued discontinued_. do,it do_it
3 do_realise do_the doctor_took dog_. dog_? dont_call
3 dont_smoke drink_. edited edited_it end end_of endpoint
3 endpoint_. er er,NO er_. even_a file_. fix for_kilometres
3 for_metric for_my forget,I forget_THAT forget_that free_.
3 free_? from_peru full full_. function_returns go_.
3 good_summary half,I half_marathon hang,YOU has_bacon
3 has_been have_I have_for have_it have_me have_on havent_used
3 hers hers_. house house_. i_stopped im_afraid im_an im_from
3 im_gluten im_married im_ms im_no im_retired im_vegetarian
3 in_austin in_may info_about is_hers is_monday is_sam isnt_my
3 isnt_true it,NOT it_BUT it_comes it_isnt its_my its_next
3 jenkins jenkins_BUT jenkins_since just_edited kilometres
3 kilometres_YOU kilometres_you law library_YOU library_you
3 like_YOU like_olives like_you linux linux_. list_needs
3 longer_a makes_NO makes_no manchester manchester_. march_.
3 math math_BUT math_again me_chris me_cups me_mike me_miles
3 me_off me_sir mean_. median median_YOU median_you
3 mentioned_a metric metric_YOU metric_you mike mike_. mine
3 mine_. mixed mixed_up module_. mornings_BE mornings_are
3 move_. my_allergies my_brothers my_busiest my_degree my_dog
3 my_niece my_order my_surname nah_its needs needs_updating
3 neev neev_. never never_signed next_week nice_guess niece
3 niece_. no_good no_longer no_sense no_thats not_even
3 not_mine not_order not_three not_tom nothings number_. of_I
3 of_australia of_my off_that office old_email olives olives_?
3 on_file one,ana opposite opposite_. order_. order_number
3 orders orders_. other_account other_file other_one pairing
3 pairing_makes part_time passed_away penguins penguins_NOT
3 penguins_dont peru peru_. place place_CHANGED place_shut
3 plan_YOU plan_you please_stop postgres_. projects projects_.
3 promise promise_. pronounced_neev pronounced_§ read,it
3 realise_I realise_im really_. recipe_has record record_of
3 redo remember_was renamed retired returns_a runs
3 said_manchester sam_NOT sam_not saturday say_i say_im
3 sent_NOT sent_doesnt signed_in since_0 sir sir_. smoke
3 smoke_. sold_that sold_the spelled_clarke stick stick_.
3 still_wrong stop_asking suggested_has summary_. surname
3 surname_BE surname_is swim swim_. sydney sydney_NOT
3 sydney_isnt table table_BE table_is teach_part th_BUT
3 th_rather than_the thanks_anyway that_? that_address
3 that_number that_one that_recipe thats_mistaken
3 thats_outdated the the,BE the,YOU the,the the_OLD the_arctic
3 the_author the_car the_contract the_deadline the_deadlines
3 the_doctor the_full the_function the_house the_manager
3 the_math the_mean the_median the_move the_office
3 the_opposite the_recipe the_stick the_table the_treaty
3 the_wine there_is thing_BE thing_is think_thats this,the
3 though_my three_. thursday_. time_BE time_is to_cancel tom_.
3 treaty treaty_BE treaty_was true_at true_now try,THAT
3 two_projects up_for updating updating_. use_postgres
3 use_yarn used_jenkins used_to vegetarian_? vet vet_. was_0
3 was_blue was_in was_last was_signed was_true water
3 water_boils we_havent we_moved we_renamed weekly were_based
3 who wine wine_pairing wrong_. wrong_again wrong_alex
3 wrong_end wrong_person wrong_though wrote_about yarn
3 yarn_NOT yarn_not you_do you_must you_redo you_sent
3 you_still your_info your_list your_memory your_record
3 youre_using youve_confused §_SAID §_记 あ,駅 あ_れ う_よ け_で こ_と
3 し_て て_SAID て_ない て_言 で_0 で_NOT で_は な_こ な_の ない_っ ない_よ なく なく_一
3 の_は の_答 の_説 は_NOT は_RIGHT は_なく は_不正确 は_中 は_初 は_左 は_正し は_食
3 べ_NOT べ_ない み_で も_伝 り_は れ_. ル_は 一_万 万_円 三_楼 上_ASK 上_什么 上_学
3 上_海 下_午 下_面 不_健 不_含 不_队 不是_亲 不是_会 不是_全 不是_往 不是_澳 不正确_で 不过_你
3 两 两_片 个_BE 个_WRONG 个_儿 个_手 个_时 个_是 个_答 中_野 久_了 么_SAID
3 乘_VALUE 书_上 了_BUT 事 二_位 五_年 亚 亚_的 亲_姐 亲_子 什么_亲 什么_女 什么_老 今,無
3 今_の 从_来 他_是 令 令_. 以前_是 们_没 们_用 件 份 份_错 伝 伝_え 位_就 住_ん 住_浦 住_深
3 体_YES 体_没问题 作废_. 你_理 你_确 你_答 你_误会 使 健 健_身 儿_? 全_马 八_. 六 円_.
3 円_で 再,VALUE 写_错 刘_. 初_月 删_了 利_き 利_亚 别_叫 别再_说 前_面 功 务 十_八 千_円
3 午 午_. 半,NOT 半_马 单_号 单_程 博 压根_没 去_的 去年_. 又_没有 又_记 叫_阿 台_BE
3 台_是 号 号_. 号_了 吧_? 含 含_糖 听_ASK 听_谁 告 告诉_你 员_啊 呢 呢_. 周_. 命 命_令
3 哥_. 哥_哥 哪还有_同事 啥 在_. 在_上 在_在 在_苏 在_重 外_业 夜 大,就 大_体 大_利 天_.
3 她_是 好_久 姐 姐_NOT 姐_不是 姓_刘 姓_张 姓_章 姓_陈 子 子_的 子_课 字 存_在 学_期 它
3 它_NOT 它_不 家_公 寄_り 小_陈 就_退休 尼 尼_NOT 尼_不是 届 届_的 左_利 已经_卖 已经_废弃
3 師 并_不是 并非 并非_如 庆 庆_了 应该_选 店_早 弄_反了 弟_啊 弟_弟 张_BE 张_是 往 往_返
3 得_BE 得_是 怎么_老 总_监 悉 悉_尼 想,I 我_压根 我_只 我_叫 我_可 我_弟 我_戒 我_有
3 我_根本 我_老师 我_领导 戒_烟 所 所_SAID 所_问 才_VALUE 才_二 把,I 把_THAT 把_那
3 挺_YES 挺_好的 推荐_. 搞,这 敏 敏_. 数_. 数_WRONG 数_不对 整 料_な 料_表 早_倒闭
3 早就_不是 时,BUT 明_. 明_は 明_书 明_天 是_. 是_上 是_九 是_五 是_去年 是_女 是_明
3 是_毕业 是_测 是_白 是_表 是_要 是_错 曜 曜_で 更,I 最_寄 月_だ 有_一 有_孩 朋友 朋友_.
3 期_的 机_. 条_CHANGED 条_删 条_已经 来_NOT 来_没 样_的 根本_不是 根本_没 案_BE 案_是
3 楼 楼_. 正し 正し_く 毕业_年 没_学 没_对 没_生 没_离 没_约 没有_哥 没有_孩 没有_弟 没有_海
3 法_语 浦_西 海_. 海_外 澳 澳_大 火_曜 点_. 烟_好 無_料 片_. 现 理_了 用 用_过 白_砂
3 的_会 的_地 的_生 的_课 的_首 监 真,SAID 着_呢 码_BE 码_是 砂 砂_糖 社 离 离_婚 程_.
3 税_込 章_. 答_非 糖_. 约 约_过 老 老,I 老_张 老_说 肉_は 苏 苏_州 表_姐 表_第 言_っ 説
3 説_明 认_识 让_I 让_我 记_错 论 试_机 语 误会_了 说_它 说_明 说_是 课 课_表 谁_告诉 象_呢
3 身_了 车_I 车_我 辆 辆_车 込 込_み 过_I 过_我 过_敏 过_法 返 返_. 这,BUT 这_台 这_翻
3 这_说 退休_五 选_c 那_辆 都_上 都_退休 配_料 重_庆 重_新 野 野_. 金,税 金_額 错_的 间_错
3 阿_明 陈_. 雨_. 非_所 額 額_が 领导_姓 首_都 駅 駅,最 駅_が 马 马_.
2 0_乘 0_明明 ASK/2. ASK>>BUT ASK>RIGHT ASK_THAT ASK_had ASK_呢
2 BE>RIGHT BE_THEY BE_free BE_万 BE_山 BE_总 BE_猫 BE_租 BE_能 BE_青
2 BUT,YOU BUT,改 BUT>YOU BUT_planning BUT_spring BUT_叫 BUT_让
2 CHANGED>>I CHANGED>>RIGHT CHANGED>>THANKS CHANGED_down
2 CHANGED_taking CHANGED_啦 DO,I DO/3. FINE/3. FINE>THAT
2 FINE_THAT I,兩 I/2? I>>CHANGED I_age I_diet I_earn I_maiden
2 I_number I_order I_rang I_studied I_with I_喜 I_室 I_的 I_结 I_钱
2 NO NO,port NO>. NO>>SAID NO>ASK NO>BUT NOT,VALUE NOT>>BE
2 NOT>>FINE NOT>>THAT NOT_history NOT_safe NOT_taken NOT_て
2 NOT_存 NOT_山 NOT_期 NOT_水 NOT_犬 NOT_狗 NOT_畢 NOT_真 OLD_applies
2 OLD_logo OLD_months OLD_そ RIGHT>>VALUE RIGHT>NOT SAID,BE
2 SAID/2. SAID/4. SAID_DO SAID_weekly SAID_い SAID_想
2 THANKS>>VALUE THANKS>DO THANKS_DO THAT,DO THAT>>SAYS
2 THAT_came THAT_drug THAT_last THAT_medication THAT_wiki
2 THAT_情 THEY THEY/5. THEY>. THEY_dads THEY_hired THEY_open
2 THEY_欠 VALUE/5. VALUE_like VALUE_nights VALUE_sisters
2 VALUE_回 VALUE_日 WRONG,THEY WRONG>THAT WRONG_OLD WRONG_answer
2 WRONG_sarah WRONG_り WRONG_啦 YES>>BUT YOU,google YOU,rent
2 YOU,医 YOU_answered YOU_get YOU_numbers YOU_out YOU_漏 YOU_订
2 YOU_认 ^,excuse ^,numpy ^,quick ^,really ^,wheres ^,え ^,さ ^,勘
2 ^,君 ^,少 ^,整 ^,火 ^,猫 ^,电 ^,路 ^ASK>>DO ^NOT>>CHANGED
2 ^SAID>>THEY ^THANKS>>WRONG ^THAT>>FINE ^VALUE>>WRONG
2 ^_excuse ^_good ^_nah ^_numpy ^_port ^_quick ^_really ^_rent
2 ^_shes ^_wheres ^_え ^_さ ^_一 ^_不太对 ^_二 ^_兩 ^_君 ^_少 ^_整 ^_猫
2 ^_电 ^_発 ^_胡说 ^_路 ^_車 ^_週 ^_配 ^excuse>>I ^excuse>>VALUE
2 ^it>>ASK ^it>>NOT ^looks>>CHANGED ^looks>>I ^looks>>VALUE
2 ^numpy>>BUT ^numpy>>NOT ^numpy>>SAID ^numpy>>YOU ^quick>>BE
2 ^quick>>I ^quick>>WRONG ^really>>SAYS ^this>>NOT ^wheres>>I
2 ^wheres>>THAT ^さ>>NOT ^そ>>SAID ^今>>WRONG ^再>>SAID ^前>>NOT
2 ^勘>>WRONG ^单>>SAID ^君>>WRONG ^少>>VALUE ^少>>WRONG ^挺>>DO
2 ^挺>>I ^挺>>WRONG ^挺>>YES ^挺>>YOU ^整>>BE ^整>>I ^整>>SAID
2 ^整>>THANKS ^整>>YOU ^火>>NOT ^猫>>NOT ^电>>BE ^电>>CHANGED ^电>>I
2 ^电>>OLD ^路>>BUT ^路>>WRONG about_THAT about_python about_that
2 age_WRONG age_wrong alcohol alcohol_. alone_BE alone_is
2 annual annual_plans answered answered_for anything_. are_at
2 around around_it asked_about at at_THEY at_ten at_their aws
2 be_RIGHT been_to book_anything but_they called_off
2 calling_it came_from cancelled change_it coming coming_from
2 command_NOT confusing correct dads_this daily daily_.
2 degree_BUT degree_already did_NOT did_not diet diet_BE
2 diet_is different_sarah discount discount_BUT discount_only
2 docs drug drug_BE drug_is earn earn_half except_i except_the
2 excuse excuse,I excuse_I excuse_me falcon falcon_? fee
2 finished_the for_ruby for_the from_. from_? from_OLD
2 function good_guess google_SAYS google_says graduated
2 great_list half_THAT half_that havent_taken he_retired hired
2 hired_I hired_me history history_. husband i_earn i_have
2 i_just i_rang i_studied in_june in_march it_daily it_kestrel
2 it_project it_the just_said kestrel kestrel_weeks kids_BE
2 kids_are know_where label_SAYS label_says last_part law_.
2 lease logo_. longer_applies made_it maiden maiden_name
2 me_with medication medication_in memory_BE memory_is
2 mentioned mentioned_is migrated migrated_to misunderstood_me
2 months months_OLD months_ago mother_ASK mother_who move
2 my_age my_diet my_maiden my_number nah never_said nine_like
2 not_ask not_history not_me not_nine not_safe number_CHANGED
2 number_changed number_coming numbers_NOT numbers_dont numpy
2 numpy_里 old_logo older older_one open_at opening page_BE
2 page_was part_BE part_is planning planning_around port_0
2 port_VALUE project_falcon python_YOU python_you quick
2 quick,BE quick_WRONG quick_correction quite rang rang_them
2 rather really,the really_? renamed_it rent_alone ruby ruby_.
2 safe_with said_isnt said_weekly sarah sarah_. school
2 second_place she_hired shut_last since_spring sister sisters
2 sisters_. src_下 still_calling stop_planning stopped_taking
2 studied studied_law such_endpoint superseded
2 superseded_months sure_about surgery surgery_. taken
2 taken_THAT taken_that taking taking_THAT taking_that
2 tell_you ten_. that_came that_drug that_last that_medication
2 that_since that_wiki thats_correct the_degree the_discount
2 the_docs the_fee the_older the_surgery the_team the_wedding
2 their_dads them_THEY them_they they_open this_weekend
2 thursday to_annual to_disagree two_nights two_sisters
2 update_THAT update_YOU update_that update_your was_before
2 was_called was_superseded wedding wedding_BE wedding_was
2 weekend_. weekly_. weeks weeks_OLD weeks_ago where_did
2 where_that wheres wheres,I wheres_THAT wheres_that who_had
2 why_do wiki_page with_a with_alcohol wrong_about
2 wrong_answer wrong_date you_answered you_get
2 you_misunderstood your_numbers youre_confusing youre_out
2 youve_mixed あ い_ほ う_WRONG え_. が_. き_の く_あ こ_に さ,合 さ_っ
2 し_WRONG し_違 そ_こ その_情 た_が っ_き なく_て なく_水 なく_犬 なく_看 に_VALUE に_二
2 は_住 は_医 は_持 は_来 は_误 ほ_う も_SAID も_言 もう_そ ゃ_なく り_で を_取 ー_ル
2 一下_. 万_元 三_个 上_夜 下_周 不_存 不同意_. 不是_山 不是_狗 不用_那 不符 不符_. 东_人
2 个_参 个_都 个_锅 中 乘_0 事_实 二_人 二_回 五_日 人_を 人_吧 人_在 他_欠 付 付_が 件_.
2 体 体_THANKS 体_不错 你_. 你_漏 你_订 你_认 使_っ 保_BE 保_是 兒 兒_. 兒_子 兩 兩_个
2 再_算 前,車 前_が 勘 勘,発 勘_WRONG 勘_違 医_保 医_者 单 压根_没有 厌_香 友 友_叫 取
2 取_り 合_っ 后 君 君,勘 君_. 员 和 哪还有_期 啥_呢 回 回_で 在_I 在_src 在_我 多_了
2 夜_班 大_连 失效_. 女_兒 好的 好的_. 如_此 婚_了 实_WRONG 实_不符 室_友 小_程 少,週
2 少_し 就,YOU 就_走 山 山_东 山_西 岛 岛_而 左 師_で 年_龄 年前 年前_的 应该_在 弟_的 忘
2 忘_了 怎么_还 意_思 成 成_经 成_都 我_人 我_喜 我_室 我_对 我_的 我_结 我_钱 报_的 持_っ
2 接_打 搞 搞_WRONG 改_上 整,就 文_NOT 日,VALUE 日_で 日_付 是_万 是_他 是_山 是_总
2 是_旧 是_猫 是_租 是_能 是_青 是不是 有_SAID 有_问 期_末 末 末_考 格_. 業 業_. 欠 欠_I
2 欠_我 欢_猫 此 此_. 毕业_啦 气_. 水 水_曜 没_畢 没_真 没有_你 法_有 無 片 犬_で 狗_.
2 猫_. 猫_OLD 猫_で 猫_去年 电,I 畢 畢_業 発 発_表 的_ASK 的_兒 的_吗 的_职 的_链 监_.
2 看_護 真_去 瞎说 答_案 算_? 维_背 考_. 者 者_で 职_位 背 背_. 胡说 胡说_八 能_报 色_.
2 表_. 表_は 西_. 西_人 言_い 護 護_師 订_酒 认_WRONG 认_错 论_文 译_WRONG 译_错
2 该_运 误_り 说_想 谁_跟 跟_事 路,BUT 車_は 车_啊 运_维 还_叫 还_让 还_问 这_话 连_.
2 週_に 道_. 都_毕业 酒_店 里_BUT 里_压根 锅 锅_NOT 锅_不 错_啦 问_它 陈_BE 陈_是 青_岛
2 项 项_目 鱼 默_认 龄 龄_弄
-2 ASK/2? ASK_NOT BE>BE BE_? BE_below BE_blind BE_misleading
-2 BE_slower BE_坚 BE_多 BE_连 BUT>>FINE BUT_more BUT_reading
-2 BUT_there BUT_很 BUT_随 CHANGED>>THAT CHANGED>>VALUE
-2 CHANGED>BE CHANGED_on CHANGED_看 DO/5? DO>RIGHT DO_. DO_THAT
-2 DO_another DO_jargon DO_timezone ERROR_了 FINE,就 FINE>>ASK
-2 FINE>CHANGED FINE_CHANGED I,RIGHT I,hang I>>THEY I>>YES
-2 I>SORRY IF IF>. IF_. I_SORRY I_aunt I_bag I_code I_did
-2 I_hours I_out I_sent I_used I_が I_刚 I_好 I_老 I_迟 NO/1. NO>>DO
-2 NO>THANKS NO>WRONG NOT,THANKS NOT,只 NOT,睡 NOT>>SAID NOT>THAT
-2 NOT_ERROR NOT_argue NOT_back NOT_baked NOT_been NOT_dd
-2 NOT_private NOT_resolve NOT_taste NOT_worry NOT_出 NOT_办
-2 NOT_呢 NOT_商 NOT_嫌 NOT_得 NOT_早 NOT_毛 NOT_瞒 NOT_终 NOT_越
-2 NO_WRONG NO_changes NO_clue NO_luck NO_pressure OLD,很
-2 OLD>>ASK OLD_earlier OLD_format OLD_去 RIGHT,I RIGHT,THEY
-2 RIGHT,bats RIGHT,goldfish RIGHT,就 RIGHT/1? RIGHT>RIGHT
-2 RIGHT_RIGHT SAID,NO SAID>. SAID>YOU SAID_も SAID_清 SORRY,BE
-2 SORRY>>YOU THANKS,I THANKS>>THANKS THANKS>OLD THANKS_as
-2 THAT/5. THAT_all THAT_gets THAT_wears THEY>THEY
-2 THEY_visiting THEY_清 VALUE>>THANKS VALUE_BUT VALUE_SAID
-2 VALUE_second VALUE_wrongs VALUE_有 WRONG>>BE WRONG>>BUT
-2 WRONG>>RIGHT WRONG>>WRONG WRONG>ASK WRONG>SAID WRONG_answers
-2 WRONG_number WRONG_上 WRONG_就 WRONG_综 YES,I YES/6. YES>>SAID
-2 YES>>THANKS YOU,NOT YOU_connection YOU_上 YOU_慢 YOU_看
-2 ^,THANKS ^,ah ^,couldnt ^,deprecationwarning ^,fax ^,invalid
-2 ^,just ^,leetcode ^,module ^,こ ^,テ ^,幸 ^,店 ^,感 ^,手 ^,把 ^,本
-2 ^,现 ^,行 ^,车 ^,门 ^BUT>>FINE ^FINE>>CHANGED ^FINE>>SAID
-2 ^NOT>>WRONG ^RIGHT>>I ^RIGHT>>THAT ^RIGHT>>VALUE ^SAID>>NO
-2 ^SAID>>RIGHT ^SAID>>YOU ^SORRY>>YOU ^THANKS>>CHANGED
-2 ^THANKS>>THANKS ^THAT>>BUT ^VALUE>>DO ^VALUE>>RIGHT ^YES>>I
-2 ^YES>>THANKS ^YES>>YOU ^_BE ^_ah ^_all ^_apparently
-2 ^_couldnt ^_deprecationwarning ^_fax ^_for ^_goldfish
-2 ^_invalid ^_leetcode ^_make ^_module ^_rewrite ^_right ^_say
-2 ^_thats ^_youre ^_こ ^_ま ^_テ ^_原来 ^_去年 ^_只 ^_幸 ^_店 ^_很 ^_忽
-2 ^_怎么 ^_悔 ^_感 ^_懂 ^_本 ^_照 ^_睡 ^_老师 ^_能 ^_行 ^_门 ^ah>>WRONG
-2 ^any>>I ^couldnt>>NO ^couldnt>>SAID ^deprecationwarning>>BUT
-2 ^deprecationwarning>>DO ^fax>>NOT ^fax>>OLD ^id>>SAID
-2 ^invalid>>NOT ^invalid>>OLD ^just>>I ^just>>NOT ^just>>YOU
-2 ^leetcode>>BE ^leetcode>>I ^leetcode>>VALUE ^leetcode>>WRONG
-2 ^module>>NOT ^the>>THANKS ^there>>WRONG ^this>>BE
-2 ^this>>RIGHT ^な>>I ^な>>WRONG ^テ>>SAID ^テ>>VALUE ^テ>>WRONG
-2 ^别>>I ^前>>BUT ^前>>I ^幸>>BE ^幸>>NOT ^幸>>SAID ^店>>WRONG
-2 ^感>>WRONG ^手>>CHANGED ^手>>VALUE ^把>>OLD ^日>>SAID ^本>>WRONG
-2 ^现>>NOT ^行>>NOT ^车>>OLD ^门>>I ^门>>OLD ^难>>BE ^难>>WRONG a_DO
-2 a_RIGHT a_grape a_list a_poem a_right a_three actually_that
-2 again_more ah all_. all_THANKS all_for all_good an_hour
-2 another_. answer_BE answer_is answer_on answers answers_here
-2 apparently apparently_. are_blind are_misleading are_no
-2 are_off are_slower arent arent_back arent_obsolete argue
-2 argue_with assignment assignment_. ate ate_a aunt aunt_.
-2 aware aware_objects back_until bag bag_. baked baked_bread
-2 bats_BE bats_are below below_. better_. blind blind_.
-2 bread_. builds builds_BE builds_are but_thanks called_it
-2 cant_argue cant_resolve cant_take case_0 case_VALUE change
-2 changed changes changes_needed chart chart_colours clue
-2 clue_. coffee_. colours_BE colours_are colours_on comments
-2 comments_in commute_THAT commute_that connection
-2 connection_BE connection_is couldnt couldnt,NO couldnt_have
-2 dad dad_retired dads dark dark_mode date_earlier date_format
-2 day dd dd_. dd_mm deprecationwarning deprecationwarning,DO
-2 deprecationwarning_. do_I do_i do_procrastinate doesnt_taste
-2 dog_ate dont_want dont_worry dose_BE dose_was drink_coffee
-2 excel expected,NOT expected_yyyy far far_. fax
-2 fax,apparently fax_machines feels feels_WRONG format
-2 format_. from_the german german_hospitals gets_me gives
-2 gives_I gives_me go_WRONG go_wrong goldfish goldfish_have
-2 grape grape_. great_as half has have_SAID have_said
-2 have_typed heat heat_. her hospitals hospitals_. hour
-2 hour_it humidity humidity_THAT humidity_that i i_did i_gave
-2 i_got i_misunderstood i_sent i_start i_used id_like in_dark
-2 in_german in_leeds in_now invalid,expected invalid_OLD
-2 invalid_date invoice_from is_. is_below it_better it_did
-2 it_safe it_would its_only ive jargon jargon_. job_OLD
-2 job_anymore just,I just_YOU just_you kate kate_. key_was
-2 kids_arent landlord last_week leeds leeds_. leetcode
-2 leetcode,I leetcode_gives left legacy legacy_module luck_far
-2 machines machines_NOT machines_arent make_a manual me_out
-2 misleading misleading_mostly misunderstood_the mm mm_dd
-2 mm_yyyy module,NOT module_BE module_NOT module_are
-2 module_not more_recipes more_slowly more_than mostly_OLD
-2 mostly_obsolete my_aunt my_bag my_code my_dad needed
-2 needed_. never_baked no_changes no_clue no_luck no_pressure
-2 no_wrong not_0 not_dd not_private not_say not_yet objects
-2 objects_BUT objects_instead obsolete_in off_in on_case
-2 password_WRONG password_incorrectly people perfect perfect_.
-2 plumber plumber_BE plumber_is poem poem_for pressure
-2 pressure_. private private_. procrastinate procrastinate_.
-2 put_this reading reading_. recipes recipes_like resolve
-2 resolve_§ retired_two right_? rust_builds safe_? sauce_NOT
-2 sauce_doesnt second_memory sent_YOU sent_you shes_visiting
-2 shop should signed_up slower slower_. slowly slowly_. sour
-2 sour_. spend spend_more start_? still_reading stop_there
-2 sure_what take_an take_this taste taste_RIGHT taste_right
-2 than_0 than_VALUE thank thank_you that_again that_gets
-2 that_wears that_worked thats_all thats_great the,ASK
-2 the,rewrite the_assignment the_chart the_comments
-2 the_commute the_heat the_humidity the_invoice the_key
-2 the_landlord the_manual the_password the_plumber the_work
-2 them_DO them_please this_in this_job this_legacy this_sauce
-2 three_second times timezone timezone_aware to_denver to_rust
-2 to_spend too_sour two_wrongs typed typed_the until_four
-2 use_jargon use_timezone visiting visiting_. was_? wears
-2 wears_I wears_me were_right what_did where_do with_THAT
-2 with_that worry worry_about would_take write_another
-2 wrong_answers wrong_in wrong_number wrongs wrongs_NOT
-2 wrongs_dont wrote_a yesterday_? you_didnt you_mentioned
-2 you_told you_were your_connection yyyy yyyy_. yyyy_mm い_電
-2 う_の が_り が_多 く_て け け_NOT け_ません だ_と で_三 ですか ですか_. ど_. な,I な_る
-2 の_? の_練 ほ_ど ま も_間違 ら_直 り_の る_と る_ほ を_作 ス_ト ツ テ テ,悔 テ_ス ト_で ニ
-2 ニ_ュ メ_ニ ュ ュ_ー ー_を 三_有 三_问 上_が 不_得 不_早 不_瞒 不是_商 不是_嫌 不是_开
-2 不是_我 不是_终 不用_改了 不过_我 个_SAID 个_电 么_难 之前_给 之前_说 买_WRONG 买_错
-2 了_写 予 人_NOT 以_. 作_っ 你_上 你_之前 你_对 你_慢 你_看 例 便_SAID 便_问 关_系
-2 其实_我 其实_没 出_界 别,I 制 刻 刻_表 单_再 卡_OLD 卡_失效 印_WRONG 印_错 原来 去_趟
-2 去年_去 又_不准 又_要 发,忽 发_. 发_一 只_能 只是_随 号_有误 吃_香 名_NOT 名_不 员_OLD
-2 员_失效 商_场 啦 啦_. 困_る 地_图 场 场_里 坚 坚_持 复_杂 外 多_く 始_. 嫌 嫌_贵 子_BE
-2 子_是 安 完_了 家_. 对_对 导,害 小_时 少_. 就,NOT 差_了 己 已经_看 幸 幸,而 幸_福 序_.
-2 应该_是 废弃 开_WRONG 开_错 式_OLD 式_不对 式_过时 弹 得_NOT 得_不 得_去 得_真 念 忽
-2 忽_略 性_真 悔_し 想_考 意_BUT 意_还 慢_慢 慢_来 懂_了 成_一 我_之前 我_刚 我_周 我_好
-2 我_当成 我_毕业 我_老 我_迟 扩_SAID 扩_写 把_I 把_OLD 把_我 报_BUT 报_又 报错_了 持
-2 放 文 新_发 方_案 方_法 旧 早_了 时_. 时_刻 明明_很 是_坚 是_多 是_连 是_那 有_课 服_款
-2 本_已 机_卖 机_太 杂 杂_的 果_WRONG 果_不对 样_式 款 步 段_. 比_I 比_THEY 比_我
-2 比_老师 毕业_三 毛 毛_病 没_出 没_办 没_去 没_想 没_毛 没_那 没错 没错_. 清_单 点_紧 照 爱
-2 版_本 球_根本 界 界_. 略 略_. 百_块 的_关 的_样 的_清 的_电 的_预 真_NOT 真_不 真_好
-2 真_快 瞒 瞒_YOU 瞒_你 知_道 禁 禁_卡 福 福_NOT 福_不是 私_が 程_序 窗 站 站_的 算 系_.
-2 紧 紧_张 練 練_習 终_点 给_我 综 综_复 習 習_メ 老师_清 考_研 而,把 能_等 自 自_己 航_不准
-2 色_不对 行_け 表_OLD 表_过时 要_. 要_加 訂正 話_が 议 讲_得 证 话_扩 调 越 趟 趟_物 身_で
-2 车_站 过_一 过_程 这,想 这_手 这_衣 这_道 连_NOT 连_不 逆_上 选 里_SAID 里_THAT
-2 里_写 里_那 错_就 错_综 门,I 门_禁 问_も 间_. 间_看 随 随_便 难,BE 难_的 電_話 音 预 颜
-2 颜_色 食_べ
-3 ASK/5? ASK>>OLD ASK_OLD ASK_does ASK_happy ASK_这 ASK_里
-3 BE>ASK BE_RIGHT BE_exhausting BE_squashed BE_too
-3 BE_wonderful BE_专 BE_医 BE_心 BE_累 BE_语 BE_鱼 BUT,one BUT>>DO
-3 BUT>ASK BUT_THANKS BUT_gold BUT_learning BUT_waiting BUT_下
-3 BUT_断 BUT_迟 BUT_都 CHANGED_it CHANGED_the CHANGED_today DO,这
-3 DO/3? DO>>ASK DO>>NOT DO_it ERROR/1. ERROR>>WRONG ERROR>BE
-3 FINE>>SAID I,ASK I,THEY I,certificate I,nobody I,work I,晚
-3 I/5? I>>ASK IF/4. I_cup I_favourite I_feeling I_flight
-3 I_footer I_found I_homepage I_keep I_keys I_may I_must I_on
-3 I_onboarding I_parked I_professor I_resume I_rights I_runs
-3 I_seeing I_showed I_start I_会 I_吃 I_弄 I_很 I_怕 I_手 I_挺 I_搞
-3 I_自 I_装 NO,id NO>>RIGHT NO>>YOU NOT,FINE NOT,on NOT,挺 NOT/2?
-3 NOT/5? NOT>>SORRY NOT>>WRONG NOT>ERROR NOT_BUT NOT_FINE
-3 NOT_calls NOT_cate NOT_fancy NOT_follow NOT_heard
-3 NOT_imagine NOT_leaking NOT_matter NOT_offside NOT_reachable
-3 NOT_realise NOT_tired NOT_urgent NOT_very NOT_wait NOT_whom
-3 NOT_§ NOT_上 NOT_人 NOT_介 NOT_别 NOT_去 NOT_听 NOT_嘛 NOT_爱 NOT_知
-3 NOT_身 NO_harm NO_more NO_rush NO_sugar NO_way OLD,BUT
-3 OLD>>NOT OLD>>THANKS OLD>DO OLD_examples OLD_exams OLD_デ
-3 OLD_手 RIGHT/5. RIGHT>>CHANGED RIGHT>? RIGHT>BE RIGHT_?
-3 RIGHT_WRONG RIGHT_了 RIGHT_孩 SAID/4? SAID>>ASK SAID>>YES
-3 SAID>NO SAID_NOT SAID_THAT SAID_THEY SAID_YES SAID_dune
-3 SAID_kate SAID_last SAID_实 SAID_账 SAID_題 SORRY/4. SORRY/5.
-3 SORRY>>OLD SORRY>>WRONG SORRY_at THANKS>>DO THANKS_BE
-3 THANKS_YOU THAT,NO THAT,SORRY THAT>>SORRY THAT>DO THAT>I
-3 THAT>YES THAT_YES THAT_amazing THAT_explains THAT_guy
-3 THAT_job THAT_playlist THAT_边 THAT_部 THEY,而 THEY>ASK
-3 THEY_ASK THEY_SAID THEY_built THEY_prefers THEY_が VALUE>>NOT
-3 VALUE>>YOU VALUE>DO WRONG,予 WRONG,就 WRONG>FINE WRONG>I
-3 WRONG>IF WRONG>VALUE WRONG_FINE WRONG_password WRONG_turn
-3 WRONG_username WRONG_字 WRONG_能 YES>>BE YES>>I YES>>NO
-3 YES>>OLD YES>>WRONG YOU,人 YOU/4? YOU/6? YOU>>OLD YOU>>SORRY
-3 YOU_BUT YOU_planned YOU_simplify YOU_输 ^,believe
-3 ^,economists ^,everyone ^,getting ^,ignore ^,interesting
-3 ^,keep ^,nobody ^,ohh ^,replace ^,should ^,spot ^,wow ^,ど
-3 ^,な ^,优 ^,公 ^,判 ^,导 ^,昨 ^,生 ^,登 ^,知 ^,約 ^,累 ^,网 ^,見 ^DO>>BE
-3 ^ERROR>>BE ^ERROR>>OLD ^I>>ASK ^NOT>>THANKS ^OLD>>BUT
-3 ^OLD>>THAT ^RIGHT>>NOT ^SAID>>I ^SORRY>>OLD ^SORRY>>WRONG
-3 ^THAT>>YOU ^WRONG>>FINE ^YES>>OLD ^YOU>>DO ^_NO ^_THEY
-3 ^_actually ^_believe ^_certificate ^_economists ^_error
-3 ^_everyone ^_getting ^_got ^_i ^_ignore ^_maybe ^_ohh ^_on
-3 ^_play ^_replace ^_return ^_should ^_spot ^_this ^_warn
-3 ^_why ^_wow ^_ど ^_な ^_上司 ^_予 ^_优 ^_公 ^_判 ^_善 ^_大丈夫 ^_害 ^_导
-3 ^_廃止 ^_手 ^_挺 ^_昨 ^_晚 ^_气 ^_漏 ^_生 ^_登 ^_知 ^_約 ^_累 ^_网 ^_見 ^_误
-3 ^_车 ^_问 ^any>>BE ^any>>OLD ^any>>VALUE ^believe>>I
-3 ^believe>>NOT ^economists>>IF ^economists>>WRONG
-3 ^everyone>>WRONG ^getting>>NOT ^getting>>VALUE ^id>>BUT
-3 ^id>>NOT ^ignore>>THAT ^ignore>>WRONG ^interesting>>I
-3 ^interesting>>NOT ^interesting>>THAT ^keep>>NOT ^nobody>>OLD
-3 ^ohh>>BE ^ohh>>OLD ^ohh>>THAT ^replace>>OLD ^should>>BUT
-3 ^should>>I ^spot>>I ^spot>>NOT ^the>>ASK ^this>>WRONG
-3 ^wow>>I ^wow>>NO ^§>>NOT ^ど>>NOT ^ど>>WRONG ^今>>BE ^今>>NOT
-3 ^今>>VALUE ^优>>OLD ^公>>OLD ^刚>>THAT ^判>>BE ^判>>RIGHT
-3 ^判>>WRONG ^前>>VALUE ^可>>BUT ^可>>NOT ^嗯>>YES ^嗯>>YOU ^好>>NOT
-3 ^孩>>VALUE ^孩>>WRONG ^导>>I ^导>>WRONG ^怪>>SAID ^怪>>VALUE
-3 ^怪>>YOU ^打>>BUT ^打>>I ^把>>BE ^把>>THEY ^昨>>WRONG ^生>>BE
-3 ^生>>DO ^生>>SAID ^生>>VALUE ^生>>YOU ^登>>NOT ^登>>SAID ^知>>WRONG
-3 ^等>>NOT ^約>>WRONG ^累>>BE ^累>>NOT ^网>>BUT ^老>>SAID ^老>>WRONG
-3 ^見>>NOT ^这>>VALUE ^银>>BE ^银>>BUT ^银>>I ^银>>OLD ^银>>THAT
-3 ^难>>NOT a_0 a_big a_different a_laptop a_new a_ten
-3 a_terrible add_a amazing amazing_. an_announcement
-3 announcement announcement_. any,BE any_ideas any_podcasts
-3 anything_WRONG anything_wrong api app arent_too ask_YOU
-3 ask_you back_. back_from bad_at barista barista_SAID
-3 barista_wrote before_exams believe believe_it better_today
-3 big big_deal bit_expensive book_? boss_what bought_it build
-3 build_fails built built_a bus_BUT bus_instead but_gold
-3 cache_BE cache_was call_. calls_back can_make cant_do
-3 cant_imagine cant_put cant_wait cate cate_. certificate
-3 certificate_BE certificate_is change_a changed_the clauses:4
-3 closed_on closed_today code_BE code_is coffee_tastes
-3 confirmed confirmed_it cup cup_BUT cup_again deal deal_.
-3 deploy_. did_. didnt_change didnt_have didnt_realise
-3 didnt_sleep didnt_want disagree_on do_this docs_BE docs_were
-3 does doesnt_matter done done_. dont_disagree dont_follow
-3 dont_get dont_remember driving_? dune dune_I dune_i
-3 economists economists_WRONG economists_disagree either
-3 either_way enough_. error everyone_pronounces examples
-3 examples_. exams exams_. exercises exercises_YOU
-3 exercises_you exhausting exhausting_. expensive_? explains
-3 explains_it fails fails_with fair_on fancy fancy_. fast
-3 fast_. favourite favourite_horror feeling feeling_much
-3 film_. find finished_. flag flight_was follow follow_.
-3 footer footer_NOT footer_isnt for_this for_today found_on
-3 four from_them get_the gets gets_I getting_a getting_this
-3 go_tomorrow going_. gold gold_. got great_. guide guide_BE
-3 guide_is guy guy_NOT guy_never had_it happened happy happy_I
-3 happy_i hard hard_. harm harm_done has_my has_touched
-3 have_time havent havent_heard havent_tried heard heard_back
-3 helped helped_. homepage homepage_NOT homepage_isnt
-3 horror_film host_. how_happy i_am i_cant i_found i_keep
-3 i_may i_must i_parked i_say i_showed ideas ideas_? ignore
-3 ignore,WRONG ignore_THAT ignore_that ill_go im_feeling
-3 im_fine im_on im_seeing imagine imagine_ASK imagine_how
-3 in_paperback in_years incorrect_username incorrectly
-3 incorrectly_. input input_BE input_is instead_.
-3 interesting,I interview_NOT interview_didnt invalid invoice
-3 is_exhausting is_lovely isnt_reachable isnt_right isnt_that
-3 it_ASK it_SAYS it_down it_in it_on it_or it_out it_overlaps
-3 it_says it_short it_too it_who its_squashed its_ten its_too
-3 job_interview just_a keep,NOT keep_getting keep_it keys
-3 kitchen kitchen_BE kitchen_is know_about landlord_. laptop_I
-3 laptop_i last_month late late_to leaking leaking_any
-3 learning learning_. leave_. letters letters_OLD
-3 letters_anymore like like_it lockfile lockfile_BE
-3 lockfile_is logo_last logo_on map map_BE map_is matter
-3 matter_. may_be maybe me_runs me_wrong mentioned_.
-3 mentioned_last mind_either minutes_fast mobile_. mode mode_.
-3 more_questions more_thing much_better my_cup my_favourite
-3 my_flight my_keys my_mistake my_professor my_resume
-3 my_rights need never_been never_calls never_eat never_sleep
-3 new_road no no_harm no_more no_rush no_sugar no_way
-3 nobody_has nobody_writes normal not_. not_cate not_fancy
-3 not_i not_in not_leaking not_offside not_tired not_urgent
-3 not_whom not_working null null_. of_driving offside
-3 offside_. ohh ohh,the ohh_THAT ohh_that on_. on_IF on_YOU
-3 on_deploy on_friday on_mobile on_our on_page on_tablets
-3 on_whether on_you onboarding onboarding_guide or_password
-3 our_footer our_homepage our_onboarding out_in
-3 outdated_examples overlaps overlaps_on page page_0
-3 page_VALUE paperback paperback_? parked parked_. passed
-3 phone_BE phone_is planned planned_BE planned_was play
-3 play_that playlist playlist_BUT playlist_again please_.
-3 podcasts podcasts_like prefers prefers_tea professor
-3 professor_confirmed pronounces pronounces_it put_it
-3 reachable reachable_from realise_THAT realise_that
-3 really_helped recommended_a recommended_dune ref_made
-3 referee remember_where replace replace_the resume resume_BE
-3 resume_is return return_null rewrite rewrite_them rights
-3 rights_? road road_. runs_FINE runs_fine rush rush_. rust
-3 saying script script_YOU script_you seeing seeing_this
-3 server server_NOT server_isnt she_didnt she_prefers shop_BE
-3 shop_is short short_. showed showed_I showed_my simplify
-3 simplify_? site sleep_. sleep_OLD sleep_before sleep_really
-3 spacing spacing_in spot,I squashed squashed_on
-3 still_learning still_waiting sugar_for suggested_arent
-3 sure_ASK tablets tablets_. take tastes tastes_WRONG
-3 tastes_wrong tea tea_. ten_year terrible_call textbook
-3 textbook_answer thanks_. that_a that_explains that_guy
-3 that_job that_playlist thats_a thats_amazing thats_okay
-3 the,DO the,THAT the,makes the_bank the_barista the_build
-3 the_cache the_colours the_exercises the_input the_kitchen
-3 the_map the_outdated the_ref the_script the_server
-3 the_spacing the_textbook the_trip them_. they_built thing
-3 think_she this,BE this_OLD this_anymore this_coffee
-3 this_host this_website time_to tired_OLD tired_anymore to_.
-3 to_leave to_read today_ill too_hard too_late touched
-3 touched_it tried_THAT tried_it tried_that trip_YOU trip_you
-3 turn turn_BE turn_is up_. urgent urgent_. username
-3 username_or valid_for value very very_THANKS very_good
-3 waiting_on warn was_stale was_wonderful wasnt we_changed
-3 we_didnt website website_BE website_is week_? were_out
-3 were_wrong what_are when,return whether whether_. who_. whom
-3 whom_? why_. with_lockfile wonderful wonderful_. work_is
-3 worked_. working_. wow wow,I wow_. write_an writes
-3 writes_letters wrong_password wrong_turn wrote_is wrote_kate
-3 wrote_she you_planned you_simplify your §_而 い_る い_ん え_方 か
-3 か_ら が_怒 き_だ こ_の こ_も さ_れ し_ま す_コ ず ず_に た_目 た_鉄 っ_ぱ つ_い て_味
-3 て_考 て_調 で_し で_選 と_は と_客 ど,完 ど_こ に_つ に_話 の は_気 ぱ ぱ_り ぶ ぶ_べ
-3 べ_き ません_で も_違 や_っ れ_ず れ_た を_お を_削 を_恐 を_探 ん_だ コ コ_ツ ス タ タ_を
-3 ツ_を デ デ_ー ー_タ 三_步 三_点 上_的 上司 上司_が 下_了 不_上 不_介 不_怎么 不_爱 不_生
-3 不_知 不了 不了_. 不是_§ 不是_嘛 不是_老师 不是_身 不正确_. 不过 业 业_的 个_. 个_不 个_办
-3 个_通 中_身 为什么_是 为什么_这 久_来 之前 也_不 也_这 习_生 了_SAID 了_下 了_五 了_八
-3 了_半 了_就 了_新 予_約 交 产 产_环 人_に 人_不 什么_推荐 今,NOT 今_年 介 介_意 他_不是
-3 他_又 件_I 件_我 价 份_工 优 优,可 优_惠 伙 伙_. 会_做 会_试 但_是 体_. 作_. 你_没记错
-3 你_觉得 你_错 便_. 停 像_坏 入_的 六_. 再_SAID 再_轻 写 写_不对 写_个 写_成 函 函_数
-3 分_が 刚,别 判,鲸 判_断 别_管 券 券_OLD 券_失效 削 削_除 前,I 前_台 力 动 动_. 医_生
-3 半_天 印 又_下 又_断 又_迟 古い_デ 句_发 句_改 叫_ASK 叫_什么 可,BUT 可_不是 可_以 可_惜
-3 台_把 号_NOT 号_WRONG 号_不 司_换 司_的 吃_饭 同_学 听_懂 味_が 哪 哪_里 善 善_莫
-3 嗯,YOU 嗯_. 困_っ 在_BE 在_是 地_域 坏 坏_了 域 域_に 培 培_训 境_的 多_久 大_焉
-3 天_BE 天_是 太_方 太_确 失效 好,NOT 好_家 好_看 字_. 学_约 完_璧 实 实_习 客_が 害
-3 害_I 害_我 家_伙 对_. 对_了 对_孩 对_错 就_THANKS 就_好了 就_行 工_作 已_失效 库_ASK
-3 库_是不是 店_I 店_我 开 当成_实 录_时 很_好 很_忙 得对 得对_. 志 忙 忙_. 快_. 怒 怒_っ 怕
-3 思_う 怪,漏 总 恐 恐_れ 悔 您_输 惜 惜_. 惠 惠_券 想_再 意_. 意_NOT 意_不 懂_第 我
-3 我_以前 我_会 我_写 我_吃 我_弄 我_很 我_怕 我_手 我_挺 我_搞 我_给 我_自 我_装 才_SAID
-3 才_THAT 才_说 才_那 打,BUT 扩 把,THEY 报错 挺_喜 挺_清 挺_省 探 探_し 提示 搬 改_通
-3 断_RIGHT 断_了 断_对 新_疆 新_系 方_は 方_便 无 日_と 日_志 旧_手 时_SAID 时_说
-3 明明_都 昨_日 是_专 是_医 是_心 是_怎么 是_累 是_语 是_鱼 是不是_废弃 显示 晚 晚_点 有_道
-3 材_料 束 束_が 来_VALUE 来_三 来_着 松 松_些 样_RIGHT 样_SAID 样_写 样_对 样_就
-3 案_ASK 案_怎么 楚_的 次_SAID 次_给 欢_这 款_式 死_. 段_I 段_我 气_再 气_死 気 気_分
-3 汤_味 没_听 没有_别 没记错 没记错_. 法_BUT 法_还 滑_. 点_聊 焉 焉_. 煮 煮_多 爱_运 特
-3 王_. 理 理_. 理_吧 璧 璧_で 生,YOU 生_了 生_产 留_的 疆 疆_. 白 的_I 的_书 的_同
-3 的_培 的_好 的_建 的_我 的_数 的_端 的_菜 的_账 目_で 直_WRONG 直_し 直_不对 省 省_事
-3 看_完 真_的 着_急 知,善 知_. 知_WRONG 知_错 等,I 等_等 管 管_它 类_. 約_を 約_束
-3 累,BE 累_. 累_的 線_に 红 红_色 约_I 约_我 给_你 统_. 网_BUT 网_又 置_WRONG
-3 置_有误 老_闆 考_え 聊 聊_. 能_改 航_WRONG 莫 莫_大 菜_味 菜_谱 行_THAT 行_那 裁 装
-3 装_THANKS 装_好了 要_煮 要_的 見_た 觉得_这 解_WRONG 解_错 話_す 調 調_べ 训 训_材
-3 议_I 议_我 记_下 识 试_试 语_气 误_字 误会 说_得对 说_账 谱 路_線 身_体 轻_松 输_WRONG
-3 输_入 输_错 边 边_留 过_新 过时 过时_的 运_动 还_在 还_是 这_些 这_份 这_段 这_汤 这_菜
-3 通_知 通_顺 遍 道_不太对 道_不对 道_理 道_路 違_う 違_っ 選 選_ぶ 那_边 那_部 部_电 都_来
-3 都_记 配_置 重_试 鉄 鉄_道 错_不了 错_能 闆 闆_SAID 闆_记 问_題 除 除_し 雨_了 題
-3 題_NOT 題_ない 顺_. 题_了 高 鱼_BE 鱼_是 鱼_类
-4 0_rows 0_unauthorized ASK,BE ASK>SAYS ASK>THEY ASK_WRONG
-4 ASK_the ASK_to ASK_回 ASK_意 ASK_着 BE/4? BE/5? BE/6.
-4 BE>>THANKS BE>THANKS BE_. BE_BUT BE_OLD BE_WRONG BE_at
-4 BE_driving BE_开 BE_选 BE_面 BUT,THAT BUT>>RIGHT BUT>>THANKS
-4 BUT>RIGHT BUT>THAT BUT_THAT BUT_after BUT_with BUT_好 BUT_挺
-4 BUT_送 CHANGED/6. CHANGED>NO CHANGED_earbud CHANGED_一
-4 CHANGED_提 CHANGED_糖 CHANGED_红 DO/4. DO>>FINE DO_ASK DO_an
-4 DO_entries DO_handle DO_log DO_the DO_了 ERROR>WRONG ERROR_.
-4 I,DO I,here I,今 I,查 I>>THANKS I_at I_back I_bought I_company
-4 I_jen I_manager I_nuts I_pin I_printer I_see I_staying
-4 I_thing I_thought I_trip I_yesterday I_上 I_也 I_做 I_吹 I_密 I_小
-4 I_网 I_考 NO,YOU NO,keep NO,skip NOT,keep NOT_about
-4 NOT_connect NOT_decide NOT_do NOT_enjoy NOT_home NOT_hurt
-4 NOT_jenna NOT_much NOT_ready NOT_recognized NOT_retracted
-4 NOT_start NOT_take NOT_understand NOT_usually NOT_working
-4 NOT_で NOT_了 NOT_内 NOT_到 NOT_加 NOT_可 NOT_打 NOT_搞 NOT_文 NOT_特
-4 NOT_考 NOT_联 NOT_该 NOT_钱 NO_kidding NO_too OLD,直 OLD/6? OLD_?
-4 OLD_charges OLD_numbers OLD_学 OLD_想 OLD_犹 RIGHT,BE RIGHT/1.
-4 RIGHT/2. RIGHT/6. SAID/2? SAID/5. SAID>>FINE SAID>>NO
-4 SAID>YES SAID_一 SAID_下 SAID_买 SAID_出 SAID_原 SAID_好 SAID_找
-4 SAID_的 SAID_话 SAID_题 SORRY,I SORRY,VALUE SORRY,WRONG
-4 SORRY/2. THANKS,THAT THANKS>>NO THANKS>>THAT THANKS>THANKS
-4 THANKS_THANKS THAT>>NOT THAT>SAYS THAT>THEY THAT>YOU
-4 THAT_FINE THAT_covers THAT_line THAT_part THAT_restaurant
-4 THAT_で THAT_天 THAT_球 THEY,BE THEY>>I THEY>>NOT THEY_did
-4 THEY_就 THEY_老 THEY_要 VALUE,token VALUE/2. VALUE/6. VALUE>>BE
-4 VALUE>>I VALUE>>OLD VALUE>OLD VALUE_I VALUE_items VALUE_rows
-4 VALUE_unauthorized WRONG,SAID WRONG>>THANKS WRONG_api YES,BE
-4 YES>BE YES>VALUE YES_BE YOU,according YOU/1? YOU/2? YOU>>YOU
-4 YOU_. YOU_? YOU_YES YOU_a YOU_app YOU_browser YOU_session
-4 YOU_spot YOU_there YOU_会 YOU_猜 ^,BE ^,book ^,hello ^,http
-4 ^,id ^,lifes ^,proofread ^,subject ^,title ^,working ^,い ^,値
-4 ^,刚 ^,双 ^,在 ^,外 ^,天 ^,急 ^,怪 ^,箇 ^,趣 ^,银 ^ASK>>BE ^ASK>>OLD
-4 ^BE>>BE ^BE>>SAID ^ERROR>>WRONG ^I>>OLD ^I>>SORRY ^NO>>DO
-4 ^NO>>YOU ^RIGHT>>OLD ^SORRY>>VALUE ^THANKS>>NO ^THEY>>BUT
-4 ^VALUE>>BE ^YES>>BE ^YES>>VALUE ^YOU>>SAYS ^YOU>>THANKS
-4 ^_according ^_book ^_cant ^_everything ^_exactly ^_expected
-4 ^_flag ^_hello ^_here ^_http ^_lets ^_lifes ^_one
-4 ^_proofread ^_skip ^_subject ^_thanks ^_title ^_token ^_typo
-4 ^_working ^_wrong ^_い ^_不 ^_不用 ^_之前 ^_也 ^_今 ^_値 ^_刚 ^_双 ^_古い
-4 ^_外 ^_天 ^_实 ^_急 ^_怪 ^_把 ^_改成 ^_没 ^_直 ^_箇 ^_而 ^_说 ^_谢 ^_趣 ^_银
-4 ^book>>NOT ^hello>>BE ^hello>>I ^hello>>YOU ^http>>VALUE
-4 ^http>>WRONG ^lifes>>NOT ^proofread>>BE ^proofread>>NOT
-4 ^proofread>>THEY ^subject>>BE ^subject>>OLD ^subject>>YOU
-4 ^the>>NO ^the>>THEY ^this>>OLD ^title>>BE ^title>>WRONG
-4 ^title>>YOU ^working>>WRONG ^い>>NOT ^値>>WRONG ^刚>>WRONG
-4 ^双>>BUT ^双>>WRONG ^可>>BE ^在>>ASK ^在>>I ^在>>SAID ^外>>BUT
-4 ^外>>CHANGED ^外>>WRONG ^天>>BUT ^天>>WRONG ^急>>NOT ^怪>>I
-4 ^教>>BUT ^教>>I ^新>>BUT ^新>>I ^新>>THEY ^箇>>NOT ^裁>>BUT ^裁>>NOT
-4 ^裁>>THAT ^趣>>NOT a_marathon a_packing a_sprint a_warmer
-4 according according_to after_VALUE after_ten again_with
-4 aisle aisle_. am an_internal api_key app_BE app_is are_the
-4 article article_BE article_is as_I as_an as_i as_much
-4 back_NOT back_doesnt bad_. banner_I banner_my between
-4 between_the book,NOT book_YOU book_the book_you bought
-4 but_no calls can_handle canada_last cant_decide car_wont
-4 card_is charges charges_. company_wiki connect connect_OLD
-4 connect_anymore covers covers_it coworker coworker_keeps
-4 dads_phone decide decide_between did_it did_nothing
-4 didnt_get dishwasher dishwasher_NOT dishwasher_doesnt do_.
-4 do_? doesnt_connect doesnt_hurt doesnt_start dont_enjoy
-4 dont_make dont_stop dont_understand dont_usually driving_I
-4 driving_me earbud earbud_NO earbud_no earlier earlier_.
-4 enjoy enjoy_running entries_THAT entries_that everything_YOU
-4 everything_you expensive_for external external_command
-4 fair_. finished flag_entries found_. found_it french
-4 french_. friday_. from getting_. great handle handle_the
-4 has_I has_NO has_expired has_no have_much have_ten he_is
-4 hello hello,BE hello_? here_. here_BE here_are home_until
-4 http http,WRONG http_0 http_VALUE hurt hurt_OLD hurt_anymore
-4 i_bought i_didnt i_see i_thought im_good im_staying in_again
-4 in_french in_our in_this inaccurate inaccurate_.
-4 incorrect_api internal internal_or is_a is_inaccurate
-4 is_obsolete is_outdated it_RIGHT it_keeps it_right it_slow
-4 items items_. its_correct its_driving its_not jen jen_.
-4 jenna jenna_. keeps_calling keeps_getting keeps_saying
-4 key_BE key_provided kidding kidding_. left_earbud lets lifes
-4 lifes,NOT lifes_a line line_BE line_was list_. logo
-4 longer_charges lovely lovely_. luck made_a makes me_jen
-4 me_nuts me_yesterday minutes_. mistaken mistaken_. mother_.
-4 much_. much_as much_time mum mum_keeps my my_back
-4 my_coworker my_manager my_mum my_pin my_printer my_thing
-4 my_trip nah_too never_retracted new_ones nice_catch
-4 no_kidding no_thanks not_about not_home not_jenna not_much
-4 not_ready not_recognized numbers numbers_. nuts_. obsolete
-4 on_VALUE ones_. only_0 only_have or_NOT or_external or_not
-4 our_company outdated_numbers outside outside_BE outside_is
-4 packing packing_DO packing_list part_. plans plans_.
-4 please_log popup_on principle principle_. printer_doesnt
-4 proofread proofread,THEY proofread_this provided provided_.
-4 questions questions_. ready ready_to really_I really_my
-4 recognized recognized_as ref remind remind_I remind_me
-4 restaurant retracted retracted_it rows rows_. running_as
-4 say_. saying_my see_. send send_it session session_has
-4 she_did sign sign_outside sister_CHANGED sister_moved
-4 skip_THAT skip_that sleep_BE sleep_is slow_? sprint sprint_.
-4 staying staying_home step step_VALUE step_two still_doesnt
-4 stop_. stop_after stretch stretch_YOU stretch_you subject
-4 subject,YOU subject_line sugar suggested_my ten_items tests
-4 that_are that_covers that_line that_part that_restaurant
-4 thats_enough the,I the_CHANGED the_aisle the_article
-4 the_banner the_dishwasher the_job the_left the_money the_new
-4 the_popup the_principle the_rest the_sign the_stretch
-4 the_tests the_two the_window there_? they_never think
-4 thought_YOU thought_you three time_today title,everything
-4 title_. title_idea to_remind to_rest to_send to_the token_BE
-4 token_is tone tone_. too_expensive trip_. two_. typo typo_.
-4 unauthorized unauthorized_. understand understand_step
-4 until_six up_YOU up_youre usually usually_eat valid_.
-4 want_to warmer warmer_tone we_switched went what_to why_?
-4 why_is wiki_BE wiki_is with_my wont_start work_OLD
-4 work_anymore working,the working_title yesterday_. yet yet_.
-4 you_? you_cant you_outdated you_there your_app your_browser
-4 your_session youre_a youre_not youre_spot §,也 §_NOT §_不是
-4 い_NOT い_ら う_と う_ん え_た お_願 が_店 それ_で だ_か だ_決 だ_食 て_全 て_遊
-4 で_FINE で_大丈夫 で_書 でも_好 なく_文 ね ね_. は_仕 び び_だ ません_. み_は も ら_NOT
-4 ら_ない ら_楽 を_WRONG を_教 メ 一_遍 三_. 三_年 上_个 下_单 不_到 不_啦 不_打 不_联
-4 不_该 不是_内 不是_加 不是_可 不是_钱 不过_. 专 专_业 个_OLD 个_事 个_方 个_过时 么_便
-4 之前_那 也_不是 也_太 书 事_じ 交_了 什么_意 仕 仕_事 他_就 他_要 以 以为_你 以前_学 们_俩
-4 会_. 位_. 你_会 你_推荐 你_没有 你_猜 你_记 便_宜 俩 俩_CHANGED 俩_已经 値 値_段 儿_今
-4 内 内_部 写_一 别_WRONG 别_开 别再_犹 到_. 到_模 单_吧 卖_了 卖_又 原 原_理 又_帮 又_送
-4 双_子 发_I 发_我 古い 句_话 叫_成 可_运 同事_老 吵 吵_架 吹 吹_. 嘛 嘛_. 图 在,I
-4 在_ASK 在_吗 在_路 地_说 外_CHANGED 外_卖 外_部 多 天_I 天_也 天_我 天_特 太_OLD
-4 太_旧 太_热 失效_了 好_み 好_多 好_用 始_SAID 始_写 姓_汤 姓_汪 子_BUT 子_でも 宜 宜_?
-4 客 密_码 密_连 导 导_航 小_杨 就_生 已经_提 帮_了 年_VALUE 年_六 店_に 开_会 开_心
-4 式_WRONG 影_I 影_我 得_不对 怎么_回 怎么_着 怕_的 急_い 怪_I 怪_我 总_叫 想_CHANGED
-4 想_换 成_小 我_一下 我_上 我_也 我_做 我_又 我_吹 我_小 我_网 我_考 我_讲 戒_糖 或_外 手_滑
-4 打_SAID 打_算 持_. 挺_好 换_一 据 据_BE 据_是 接_. 接_NOT 接_不是 推荐_的 提_交
-4 搬_到 改_. 改成 改成_红 效 效_. 教,I 教_え 教_练 数_SAID 数_据 数_算 文_. 文_章 新,I
-4 新_THEY 新_同事 旧_了 早就_想 时_间 昨 是_开 是_选 是_面 書_い 書_き 最_近 有_ASK
-4 有_什么 条_書 来_WRONG 来_不对 杨 杨_. 架 架_的 案_再 楚_. 楽 楽_し 模 模_块 步_. 死
-4 段_が 气_预 汤_. 汪 汪_. 決 決_め 没_人 没_考 没有_搞 滑 点_BE 点_是 点_难 热 热_了 物
-4 物_业 犹 犹_豫 猜 猜_ASK 猜_怎么 球 球_BUT 生 生_气 画 画_. 画_画 留 登_录 的_名 的_程
-4 的_连 看_下 看_了 真_BE 真_挺 真_是 着_? 确实_是 私_密 章_で 第_VALUE 箇 箇_条 算_买
-4 算_出 算_错 糖_了 系_了 約 练_总 终 网_NOT 网_不 考_上 考_过 而 而_BE 而_是 联 联_系
-4 色_WRONG 色_吧 行_的 裁,THAT 要_了 要_睡 話 語 记 记_好 讲_原 词 译_BUT 译_不过 话
-4 话_. 说_找 说_话 说_错 谢_. 谢_谢 豫 豫_了 趣 趣_味 跑 路_上 过_画 运_行 近_CHANGED
-4 近_戒 还_挺 这,DO 这,YOU 这,好 这_天 这_家 这_样 连 连_接 送_WRONG 送_错 选_第 遊
-4 遊_び 遍_. 那_不 那_天 那_球 部 部_命 部_或 量 门 问 问_个 问_题 间 难_. 难_过 電 面_子
-4 面_的 願 願_い 预_报 饭_真
-5 ASK>NO ASK_委 ASK_胃 BE,BE BE_long BE_sad BE_stuck BE_慢
-5 BUT,ill BUT>DO BUT>SAID BUT_VALUE BUT_at BUT_of BUT_thinking
-5 BUT_真 BUT_高 CHANGED>NOT CHANGED_NOT CHANGED_吃 CHANGED_有
-5 DO,NOT DO/6. DO>ASK DO>WRONG DO>YOU DO_重 ERROR>>VALUE
-5 FINE/5. FINE>DO I,suggest I,就 I,重 I>>VALUE I>RIGHT I_FINE
-5 I_THANKS I_dads I_do I_doctor I_head I_log I_passed I_phone
-5 I_quite I_went I_wiped I_would I_理 NO,ill NO,nothing NO,one
-5 NO,thatll NO,今 NOT,实 NOT,就 NOT>>CHANGED NOT_SORRY NOT_change
-5 NOT_complain NOT_decided NOT_feel NOT_finished NOT_going
-5 NOT_ship NOT_talk NOT_terrible NOT_today NOT_too NOT_want
-5 NOT_中 NOT_带 NOT_收 NOT_诗 NOT_赖 NOT_重 NO_allergies
-5 NO_installation OLD>>THEY OLD_signed OLD_slow OLD_song
-5 RIGHT_handed SAID,NOT SAID>>RIGHT SAID_there SAID_呢
-5 SORRY,SORRY SORRY>>SAID SORRY>>SORRY SORRY>>VALUE THANKS/3.
-5 THANKS>BE THANKS>I THANKS>WRONG THANKS>YOU THANKS_catch
-5 THAT,just THAT>>YES THAT>FINE THEY_WRONG THEY_agrees
-5 VALUE>>THAT VALUE>RIGHT VALUE_options VALUE_year VALUE_分
-5 VALUE_步 WRONG WRONG/1? WRONG>>I WRONG>>THAT WRONG>BE
-5 WRONG_approach WRONG_chat WRONG_on WRONG_train WRONG_with
-5 WRONG_译 YES/3. YES/4. YOU>>THEY YOU>NO YOU_know YOU_noted
-5 YOU_就 YOU_继 ^,CHANGED ^,FINE ^,call ^,e ^,guess ^,spell
-5 ^,this ^,try ^,w ^,when ^,work ^,よ ^,发 ^,教 ^,新 ^,衣 ^,裁 ^,账
-5 ^,难 ^ASK>>SAID ^BE>>ASK ^CHANGED>>CHANGED ^ERROR>>VALUE
-5 ^FINE>>FINE ^I>>THANKS ^NOT>>FINE ^SAID>>THAT ^SORRY>>SAID
-5 ^THANKS>>THAT ^WRONG>>ASK ^YOU>>THAT ^_but ^_call ^_e
-5 ^_guess ^_isnt ^_package ^_spell ^_suggest ^_thatll ^_try
-5 ^_w ^_when ^_よ ^_写 ^_尴 ^_教 ^_查 ^_确实 ^_编 ^_老 ^_衣 ^_裁 ^_账 ^_还
-5 ^_难 ^any>>SAID ^any>>YOU ^call>>I ^call>>NOT ^call>>OLD
-5 ^call>>VALUE ^e>>NO ^guess>>ASK ^guess>>I ^spell>>WRONG
-5 ^the>>OLD ^the>>RIGHT ^try>>WRONG ^w>>BE ^w>>NO ^w>>OLD
-5 ^when>>BE ^when>>WRONG ^work>>BE ^work>>BUT ^work>>NOT
-5 ^よ>>NOT ^发>>WRONG ^衣>>WRONG ^裁>>WRONG ^账>>I ^账>>WRONG
-5 ^这>>NOT ^这>>RIGHT a_CHANGED a_fan a_left a_lifesaver a_lot
-5 a_really about_. about_everything about_visas actually_i
-5 agrees agrees_with allergies_. am_. approach approach_.
-5 are_outdated asked_my at_five at_work be_easy been_ill
-5 better bigger bigger_. bit_formal bit_too bowling bowling_.
-5 browser_BE browser_is but but_okay cache call call,NOT
-5 canada_. candidate candidate_. catch catch_. chat chat_.
-5 closed colours complain complain_once cooking cooking_.
-5 decided decided_. denver_. did_ASK did_what didnt_complain
-5 different_approach doctor_THEY doctor_she dont_feel
-5 dont_like dont_ship dont_talk e e,package e_. easy easy_.
-5 enough entries every every_time everyone everything_.
-5 expired expired_. fan fan_of feel feel_like finished_pasting
-5 first_one five_. food food_. gave get_this going_to
-5 graduated_in guess,I guess_ASK guess_what had_NO had_no
-5 handed_mouse have_spotted havent_decided havent_finished
-5 head head_. hes_wrong horror_movies how_do i_log i_passed
-5 i_quite i_would ill_BUT ill_pass ill_since ill_take im_wiped
-5 in_. installation installation_candidate instead_of is_out
-5 is_plenty is_stale is_stuck it_WRONG it_still it_wrong
-5 its_fine its_friday its_no its_sad just_moved kids_didnt
-5 lifesaver lifesaver_. like_cooking like_horror long_.
-5 longer_signed longer_slow looks_bigger lot lot_to made
-5 made_the me me_at milk_smells mississippi mississippi_WRONG
-5 mississippi_backwards monday_we money money_. mouse mouse_.
-5 moved moved_the movies movies_. my_dads my_doctor my_head
-5 my_phone never_have never_tried no_allergies no_installation
-5 not_bad not_before not_going not_terrible not_today noted
-5 noted_OLD noted_before nothing_else now_. of_spicy old_song
-5 one_YOU one_version one_you options options_. package_§ pass
-5 pass_. passed_. pasting pasting_. plenty plenty_. popup
-5 pork_. quite_like really really_THANKS really_useful
-5 repository repository_BE repository_is restaurant_BE
-5 restaurant_was right_handed room room_looks sad sad_.
-5 said_its said_there said_to she she_agrees ship ship_to
-5 signed signed_. since_monday skip slow_. smells smells_WRONG
-5 smells_off sofa sofa_the song song_BE song_is soup soup_YOU
-5 soup_you spell spell_mississippi spicy spicy_food spotted
-5 spotted_THAT spotted_that still_at still_thinking stuck
-5 stuck_in suggest suggest,as suggest_a suggested sushi
-5 sushi_. talk talk_OLD talk_anymore terrible_. thanks_for
-5 thatll thatll_do the_kids the_repository the_room the_sofa
-5 the_soup the_third them there_were they think_about
-5 thinking_. third_? this_every this_milk three_options time_I
-5 time_i tip_. token too_formal tried_sushi try_a useful
-5 useful_tip visas visas_. w w,the w_. wait was_closed
-5 was_long we_went went_bowling were_three whats_the when_the
-5 wiped wiped_out with_I with_YOU with_you work,BUT work_was
-5 would_NOT would_never wrong_chat wrong_train wrong_with
-5 year_OLD year_old you_know you_noted you_suggested §_has い_た
-5 お_く か_り く_. く_わ て_お て_困 でも_高 と_子 ど_も なく_中 の_量 は_薬 も_WRONG
-5 も_で や_め よ_く り_NOT り_ません れ わ_か を 一_阵 下_雨 不_下 不_赖 不_重 不准_.
-5 不好意思_. 不对_. 不对_的 不是_一 不是_诗 个_主 个_吧 个_建 个_表 主 主_意 么_贵 习 了_吗
-5 二_还 五_分 什么_胃 今_日 代 代_码 价_. 休_息 会_NOT 会_不 会_出 伞 伞_. 你_就 你_帮
-5 你_继 你_还 停_不 像_BE 像_是 再_讲 出_WRONG 出_错 分_钟 刚_提 判_WRONG 判_判 判_错
-5 别 别_误会 到_回 到_的 加 单_金 口 口_BE 口_是 吃_过 味_は 回_复 困 地_SAID 境 复_.
-5 大_人 天_气 好_吃 委 委_婉 婉 婉_地 子_ど 安_排 完 定_. 实_在 就_纠正 就_这 已_OLD
-5 已经_吃 已经_有 带 带_伞 影_NOT 影_不 得_好 得_比 怎么_委 息_一 想_休 想_说 想_问
-5 慢_VALUE 慢_五 成_散 我_理 我_算 我_记 我_辞 手_机 找 找_NOT 找_不 把_车 投 投_诉 报
-5 挺_有 换 排_了 提_到 收_到 散 散_文 日_は 明明 是_你 是_慢 是_没 書 月_把 有_安 有_用 服_穿
-5 机_已经 材 查_查 根本_停 没_带 没_收 法_再 涨 涨_价 环 环_境 电 的_耳 直_接 确实 穿_WRONG
-5 穿_反了 第_三 类 系_统 線 纠正_我 统 编_译 置 老_把 老师 耳 耳_机 胃 胃_口 薬 薬_の 行_.
-5 衣,尴 表_的 裁_判 要_投 议_挺 记_一下 诉 诉_. 诗_. 误会_. 说_呢 说_的 请_重 谢 账,I
-5 账_单 赖 赖_. 车_CHANGED 车_卖 轻 运 还_真 这,老 这_么 迟 迟_到 道_题 都_NOT
-5 都_SAID 里_的 重_来 重_要 量_が 金_WRONG 金_不对 钟_. 钱 银 银_行 错_我 阵 阵_.
-5 题_. 高_い
-6 BE>>WRONG BE_NO BE_THANKS BE_annoying BE_declined BE_真
-6 BUT/6. BUT_DO BUT_YES BUT_失 CHANGED/5. DO>VALUE ERROR/5.
-6 ERROR>OLD I,interesting I>OLD I_doubted I_expected I_get
-6 I_life I_made I_signed I_want NO,FINE NO,NOT NO,go NO,makes
-6 NO/2. NOT,都 NOT/5. NOT>>NOT NOT>FINE NOT_found NOT_important
-6 NOT_sleep NOT_york NOT_太 NOT_试 NO_idea OLD>FINE RIGHT/3.
-6 RIGHT>>THEY RIGHT_or SAID>>DO SAID_? SAID_yoga SAID_完
-6 SAYS/4. THANKS/4. THAT>SORRY THAT_ASK THAT_a THAT_did
-6 THAT_film THAT_it THAT_tip WRONG>>SAYS WRONG>>YES WRONG>DO
-6 WRONG_cvc WRONG_politely WRONG_time WRONG_version
-6 WRONG_window YOU,THAT YOU,YES YOU>? YOU_OLD ^,SAID ^,nothing
-6 ^,ssl ^,人 ^,哇 ^,标 ^ASK>>THANKS ^BUT>>DO ^BUT>>THANKS
-6 ^BUT>>THAT ^DO>>NOT ^DO>>OLD ^RIGHT>>WRONG ^SAID>>BE
-6 ^SAID>>SAID ^SAID>>VALUE ^SORRY>>I ^SORRY>>NOT ^THEY>>BE
-6 ^WRONG>>NOT ^WRONG>>SORRY ^_how ^_nobody ^_our ^_ssl ^_true
-6 ^_use ^_whats ^_不好意思 ^_为什么 ^_哇 ^_想 ^_标 ^_请 ^_那 ^_都 ^_重 ^_間違
-6 ^nothing>>WRONG ^ssl>>WRONG ^人>>WRONG ^哇>>NOT ^时>>NOT ^标>>BE
-6 ^标>>SAID ^标>>WRONG ^标>>YOU ^等>>BUT ^等>>SAID a_headache about
-6 about_taxes actually_thats after again ahead ahead_.
-6 annoying annoying_. as_YOU as_you backwards backwards_. bank
-6 banner been_tired book bread_BE bread_is browser bus
-6 card_was coffee cvc cvc_. declined declined_. dont_mind
-6 dont_think doubted doubted_YOU doubted_you expected_.
-6 film_was five for_I gave_you go_ahead going good got_a had
-6 have_one have_to headache_. home_. i_do i_doubted i_expected
-6 i_get i_made i_want id_BUT id_rather import import_BE
-6 import_was important important_RIGHT important_right in_BUT
-6 incorrect_cvc interview is_incorrect its_annoying its_at
-6 ive_got ive_signed just_CHANGED know_THAT know_that life
-6 life_. make_it manager_thinks me_changed meant_to mistake_.
-6 more_question my_life no_idea not_found not_important
-6 not_york of_. once once_. ones or_WRONG or_false password_.
-6 phone_. pin pin_BE pin_is politely politely_? printer
-6 printer_NOT question_about rather_not say_youre
-6 second_option see sense sense_. ssl ssl,WRONG ssl_. start
-6 suggested_yoga taxes taxes_. that_did that_film that_tip
-6 that_wrong thats_it thats_what the,NOT the_WRONG the_bread
-6 the_bus the_import the_logo think_? thinks thinks_I
-6 thinks_im tip_YOU tip_you to_ask tried_the true_or
-6 version_number was_declined was_incorrect was_only way_.
-6 what_it whats why wont work_. wrong_politely wrong_time
-6 wrong_version wrong_window yesterday yoga yoga_I yoga_ive
-6 york york_. you_. you_dont you_think い_ASK い_ますか が_NOT が_ない
-6 し_い て_DO て_ください でも は_違 べ_て ますか ますか_. ら 一_段 下_来 不_太 不好意思 不是_私
-6 为什么 么 了_VALUE 些 些_. 人_と 他 以为 以为_的 们_改 你_以为 你_是 再_发 写_. 办_法
-6 加_班 又 又_失 双 叫_. 号_BE 号_是 吗_. 周_三 味_道 哇 哇,NOT 哇_. 块 块_. 天_去 失
-6 失_眠 对的 对的_. 尬 尬_. 就_叫 尴 尴_尬 已经_到 常 常_识 店_今 录 很_懂 快_啊 急_. 想_去
-6 懂_这 我_说 或 把_这 接 接_下 改_天 数 断 明_白 是_什么 是_对的 是_我 是_真 本_书 标,YOU
-6 标_题 次 比 气_了 没_什么 没_试 没有_过时 班_. 白_了 的_代 的_工 的_常 的_快 的_问 直 眠
-6 眠_了 睡_了 码_能 第_一 等_. 累 练 给_的 继 继_续 续 续_. 老_BE 老_是 能 能_跑 航 色
-6 觉得 讲_. 识_都 说_不是 说_完 说_得 请 账_号 跑_. 近 这_句 送 通 道_WRONG 都_明 里 钟
-6 間_が 間違_い 题_就 饭_.
-7 ASK/4. ASK_BE ASK_do ASK_should ASK_样 BE>>I BE>NO BE>NOT
-7 BE>YES BE_YES BE_raining BUT,I BUT>YES CHANGED>>ASK
-7 CHANGED_买 DO_YOU DO_a ERROR/6. I,SAID I,想 I,有 I>ASK I_might
-7 I_tired I_看 I_要 NO,NO NO>>FINE NOT>>THEY NOT>BE NOT>OLD
-7 NOT>VALUE NOT_fair NOT_gonna NOT_hungry NOT_interested
-7 NOT_know NOT_something NOT_valid NOT_下 NOT_时 OLD OLD>>BE
-7 OLD>? OLD_寝 RIGHT>>BE RIGHT>>OLD SAID,I SAID_it SAID_个
-7 THANKS_for THAT,the THAT_. THAT_RIGHT THAT_THANKS
-7 THAT_beautifully THAT_on VALUE>>WRONG VALUE_minutes
-7 WRONG>>ASK WRONG>>VALUE YOU>>THAT YOU>>YES YOU_BE YOU_刚
-7 ^,ERROR ^,SORRY ^,可 ^ERROR>>ERROR ^NO>>THAT ^NOT>>SAID
-7 ^OLD>>DO ^SAID>>NOT ^SORRY>>SORRY ^THAT>>YES ^YES>>NOT
-7 ^YOU>>I ^_CHANGED ^_as ^_id ^_incorrect ^_いいえ ^it>>WRONG
-7 ^the>>CHANGED ^ま>>NOT a_hostel a_hotel about_sleep at_number
-7 beautifully beautifully_. breakfast breakfast_. changed_my
-7 courier courier_CHANGED courier_left cv_. dont driving
-7 eat_breakfast expensive fair film_BE from_here gave_me go
-7 gonna gonna_lie good_. headache her_. hostel hostel_. hotel
-7 hotel_. hungry hungry_. i_already i_might id_thought
-7 im_tired interested interested_. is_that it_at it_from
-7 its_raining keep kids_NOT laptop left_it lie lie_. me_a
-7 might might_be minutes never_mind new not_fair not_gonna
-7 not_hungry not_interested not_something not_valid now
-7 number_0 number_VALUE old_. on_monday on_my only_the raining
-7 raining_BUT raining_again recommended something_id spot
-7 spot_on sure_. ten_minutes thanks that_beautifully that_on
-7 the,THEY the_courier the_cv the_wrong thing_. think_.
-7 think_its trip until until_VALUE valid want_a what_should
-7 working would you_recommended youre_right い_. い_あ いいえ いいえ_.
-7 し つ め_て もう_寝 り_ま 一_次 也_NOT 书_I 书_我 今_天 会_SAID 作_啦 你_刚 做_饭 入
-7 刚_才 卖 口_. 吗 周_二 复 天_NOT 天_不 好了 好了_. 始 完_. 家_店 寝_ま 工_号 已 已经_买
-7 帮_我 开_始 很_喜 心 心_. 怎么 怎么_样 怪 您_的 我_看 我_要 打,BE 打_WRONG 打_错 排
-7 时_間 机_CHANGED 来_. 查_. 标 楚 次_. 欢_. 汤 没_时 没有_了 清_楚 班 登 的_第 看_.
-7 空 穿 网 翻 翻_译 菜 该 该_CHANGED 该_NOT 该_不 该_辞 間 间_不对
-8 ASK>WRONG BE_这 BUT/1. BUT>THANKS BUT_quite BUT_会 BUT_姓 BUT_涨
-8 DO/5. DO>BUT FINE_a I>>RIGHT I_car I_got I_had I_该 NO,leave
-8 NO,ま NOT>>ASK NOT>>THANKS NOT>SORRY NOT_OLD NOT_get NOT_now
-8 NOT_tried NOT_好 NOT_愧 NOT_饿 OLD>>THAT OLD_laptop OLD_帰
-8 RIGHT>. SAID>THEY SAID_BE SAID_goodbye SAID_诗 SORRY>>NOT
-8 THAT_本 THEY>YOU THEY_keeps VALUE>ASK WRONG,SORRY WRONG/5.
-8 WRONG>>SAID WRONG>>YOU ^,any ^BE>>BUT ^I>>CHANGED ^NO>>FINE
-8 ^RIGHT>>BE ^_ERROR ^_THANKS ^_just ^_leave ^_work ^_write
-8 ^_your ^_あなた ^_对 ^_有 ^the>>FINE actually_quite already_have
-8 bread but_i critics critics_BE critics_were cv didnt_know
-8 died died_. finally finally_died first_half fun fun_.
-8 goodbye goodbye_to half_. have_plans horror i_had instead
-8 it_as keep_going keeps_SAID laptop_finally leave_it long
-8 monday my_car need_a nobody not_now not_wrong of old_laptop
-8 on_the option_. out_. outdated quite_fun rest rest_.
-8 said_goodbye slow stale stale_. start_. terrible that_.
-8 the_critics to_THEY to_her version were_mistaken work_BE
-8 write あなた く だ_で は_や べ もう_帰 不_好 不_想 不_愧 不_饿 了_YOU 了_你 今 会_写
-8 你_说 其实_你 写_诗 出_来 判 办 又_涨 发_WRONG 发_错 周_VALUE 在_NOT 大丈夫 大丈夫_で
-8 家 帰 帰_り 建 建_议 式 思_い 愧 愧_BE 愧_是 慢 我_该 我_错 提 方 明明_姓 是_这 服 机 查
-8 样 没 特_别 睡 衣_服 记_着 诗_啊 说_. 输 还_会 那_本 错_. 饿 饿_.
-9 BE>OLD BE_THAT BUT,DO I,BUT I>THANKS I_to I_tried I_waiting
-9 NO>>THANKS NOT NOT/4. NOT>. NOT>>YES NOT_expect NOT_tonight
-9 NOT_と NOT_空 OLD>I SAID>>WRONG SAID>ASK SAID>THANKS SORRY/1.
-9 SORRY>>I THANKS/1. THEY>>BE YES/1. YOU,ASK YOU,WRONG
-9 YOU_RIGHT YOU_は ^,NO ^,YES ^BUT>>YOU ^NO>>NO ^NO>>NOT
-9 ^YES>>YES ^YOU>>SAID ^_FINE ^_dont ^_interesting ^_makes
-9 ^_never ^_no ^_they ^_可 ^这>>ASK a_hurry actually_. an canada
-9 didnt_expect everything expect expect_THAT expect_that
-9 expected for_me hurry hurry_. i_can i_tried idea im_waiting
-9 interesting interesting_. it_is its_the key know_. like_the
-9 log log_in makes_sense me_to not_tonight nothing_WRONG
-9 nothing_wrong okay okay_. one_more ten thats_right this_.
-9 thought_of time title to_canada to_wait waiting_. was_not
-9 were wrong_? you_said あなた_は い_て ない_と は_間違 や り 买 到_了 可 吧_.
-9 在_没 密 寝 店 影 思 手 教 时 有_点 没_空 点 电_影 的 的_时 空_. 第 般_的 衣 要 说_你 路
-9 过_了
-10 ASK>BE ASK>NOT ASK>OLD BE>>THEY BE>BUT BE_the BE_周 BUT_have
-10 CHANGED_到 FINE/4. FINE_で I I/6. I>I I_all NO>>NO NOT,BUT
-10 NOT,YOU NOT_sure NOT_想 RIGHT SAID_着 WRONG>NOT WRONG_? ^,DO
-10 ^,I ^,翻 ^DO>>DO ^I>>I ^I>>RIGHT ^NO>>THANKS ^THAT>>NOT
-10 ^THAT>>SORRY ^_can ^_ill ^_put ^_就 ^_您 ^_翻 ^打>>VALUE
-10 ^翻>>SAID ^翻>>WRONG ^翻>>YOU a_VALUE a_question all_set as_it
-10 bad be_WRONG be_wrong before before_. can_you cant film
-10 formal formal_. found getting home i_havent idea_. im_all
-10 in_a is_not make not_sure on_I our put set_. should_I
-10 should_i something tip tonight tonight_. い_ない が は_WRONG 一_般
-10 三 便 做 句 吃 喜 喜_欢 对 快 急 您 想_SAID 是_周 来 欢 清 知 给 翻,YOU 般 讲 讲_讲
-10 译_. 账 贵 贵_. 还_记 重 饭
-11 ASK/4? ASK/6. ASK>? BE>? BE>THAT BUT>VALUE CHANGED>VALUE DO
-11 I/4? I_BUT I_想 NO,THAT NO>>THAT NOT/3. NOT_surprising NOT_很
-11 SAID>SAID SAID_SAID THAT,I THAT_OLD YES>>NOT YOU>>RIGHT
-11 YOU>RIGHT YOU_SAID YOU_card YOU_password YOU_the ^,BUT
-11 ^BUT>>BUT ^YOU>>RIGHT ^_SORRY ^_keep ^_nothing ^_人 ^_其实
-11 ^打>>BE bit card_BE clock clock_in in_my leave mind_.
-11 not_surprising old password_BE password_is question_. still
-11 surprising surprising_. the_clock want window window_.
-11 you_the your_card your_password た_. だ と に_よ もう よ_っ 不是_很 买_了
-11 人 其实 出 工 帮 得_啊 我_不 我_想 我_还 是_0 系 试 还_没
-12 ASK>. CHANGED_I I>>BE I_excited NOT_mind NOT_nervous OLD>ASK
-12 RIGHT_now SAID_to THAT/2. WRONG/6? YOU_about ^,打 ^BE>>WRONG
-12 ^_ASK ^_any ^_打 ^打>>WRONG a_bit clauses:3 excited excited_.
-12 im_excited is_it keeps nervous nervous_. not_nervous out set
-12 that waiting you_about お と_思 ど 上_. 刚 味 我_明明 打 没有_. 考 译 试_. 诗
-13 BUT>BUT I_. NOT,这 NOT>>YOU SORRY SORRY>. THAT>>WRONG
-13 THEY>SAID YES_. ^BE>>THAT ^_my ^_もう ^_他 back get know much
-13 sleep thought tired_. to て_. 去_. 懂 我_. 本 段 错 难
-14 ASK/3. BE_it DO>I DO_I RIGHT>WRONG SAID/3. SORRY_. THEY/6.
-14 YOU>>ASK ^,the ^NOT>>YOU ^THEY>>WRONG ^YOU>>ASK ^_YES card
-14 did do got_it im_not mind more nothing that_old い 去 就 的_NOT
-14 着_.
-15 ASK ASK_. DO>. THAT>BUT YOU>THANKS YOU>YES ^,RIGHT
-15 ^RIGHT>>RIGHT ^YOU>>YES ^_SAID a_preference a_problem
-15 clauses:1 first in_I on put_that the_first ま_だ 一 也 发 太 我_已经
-15 气
-16 CHANGED>I I,BE NOT_WRONG OLD/4. OLD/6. THANKS/6. WRONG>?
-16 YOU/2. can didnt id im_still incorrect problem problem_.
-16 right_now wait_. 下 再 把 真 行 记_得 题
-17 ERROR ERROR>. RIGHT>>NOT YES YES>. ^ASK>>WRONG ^_RIGHT as
-17 preference preference_. tired tried 挺 有
-18 BE>WRONG NOT_吧 ^I>>THEY ^_没有 question right was_wrong 不是_吧 到
-18 好_.
-19 BE>>THAT FINE FINE>. FINE_. RIGHT>>I SAID_. SAID_得
-19 THEY>WRONG VALUE>>SAID ^the>>NOT it or password too wrong 道
-20 BE>>ASK THANKS THANKS>. THANKS_. YOU>>WRONG YOU>NOT ^I>>BE
-20 ^I>>WRONG ^YOU>>NOT ^_DO ^the>>I all ill today_. was 天 得
-20 的_不是 看
-21 FINE/2. ^_is this
-22 着
-23 YOU/3. YOU_NOT today 不 很
-24 I>WRONG
-25 BE_NOT NO>>NOT ^I>>VALUE
-26 WRONG/6. 还
-28 想
-30 好
-31 NOT>WRONG
"""
