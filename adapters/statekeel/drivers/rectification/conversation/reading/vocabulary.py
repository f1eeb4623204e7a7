"""The words in which people tell of their lives. Apostrophes are gone from the text."""

from typing import Final

from statekeel.drivers.rectification.conversation.reading.text import Lexicon, either

NAMES: Final = {
    "education": "education|school|study|studies|学业|教育|学习",
    "relocation": "relocation|moves?|moving|搬迁|搬家",
    "relationship": "relationships?|marriage|love life|love|感情|婚姻|婚恋",
    "career": "career|jobs?|work|事业|工作",
    "finance": "finances?|money|income|财务|收入|钱",
    "health": "health|illness|健康|身体",
    "family": "family|家庭|家里|家人",
    "other": "other|其他",
    "occupation": "occupation|职业",
}
"""What each domain is called."""

_MY: Final = "((my|our|an?|the) )?((first|second|third|1st|2nd|3rd|new|current|own|old|last) )*"
_GOOD: Final = "((proper|real|big|good|great|better|dream|full[ -]time|part[ -]time) )?"
_KIN: Final = either("""
    (grand|step)?(mother|father|mom|mum|dad|parent|son|daughter|child|kid)s?( in law)?
    (mom|mum) and dad|grand(ma|pa|dad)s?|gran|granny|gramps|nana?
    (brother|sister|uncle|aunt|cousin|niece|nephew)s?|children|twins|baby( boy| girl)?|eldest|oldest
    youngest|firstborn
    父母亲?|爸妈|[父母]亲|老?爸爸?|老?妈妈?|爷爷|奶奶|外[公婆]|姥[姥爷]|外?祖[父母]|[岳继][父母]
    公公|婆婆|[大小]?(儿子|女儿)|闺女|孩子|小孩|宝宝|娃|老[大二三]|[大二三]宝|孙[子女]|哥哥?|姐姐?
    弟弟?|妹妹?|叔叔|舅舅|姑姑|亲人
""")
_PARTNER: Final = either("""
    (ex[ -]?)?(wife|husband|partner|spouse|girlfriend|boyfriend|fiancee?|gf|bf)s?|ex
    老公|老婆|丈夫|妻子|爱人|先生|太太|媳妇|对象|前?[男女]朋?友|前[夫妻任]
""")
_SCHOOL: Final = either("""
    ((high|grad|graduate|law|med|medical|primary|secondary|middle|business|nursing) )?school|college
    uni|university|masters?( degree)?|bachelors?( degree)?|phd|mba|degree|doctorate|diploma
    undergrad|[bm]sc|studies|a[ -]levels
    大学|大一|高一|初一|小学|初中|高中|中学|中专|大专|本科|研究生|硕士|博士|学校
""")
_JOB: Final = either("""
    jobs?|work|careers?|company|companies|business|firm|role|position|employers?|team|startup|shop
""")
_BONE: Final = "(leg|arm|wrist|ankle|hip|back|knee|foot|hand|collarbone|shoulder|acl|ribs?)"
_ASIDE: Final = "[了的过]?(一?[次个场套份]|第[一二三][次个份套])?"

# What happened, by the domains that it can be in. The question's own domain goes first.
HAPPENINGS: Final = {
    "education": f"""
        graduat(ed|ion|ing|e)|enrolled|matriculated|dropped out|(changed|switched|moved) schools?
        (start(ed|ing)?|began|finish(ed|ing)?|completed|left|quit|entered|joined) {_MY}{_SCHOOL}
        ((went|go)( back| off)? to|got into|got|did|earned) {_MY}{_SCHOOL}|(started|began) studying
        (went to )?stud(y|ied) abroad|defended my thesis
        毕{_ASIDE}业|[入升退休转辍留开]{_ASIDE}学|出国留学|高考|中考|考研|读[研博]|保研|考[上入进取]
        被?录取|(开始)?[上读念进]{_ASIDE}{_SCHOOL}|上学
        (passed|sat|took|did) {_MY}(bar|finals|exams|gcses|sats)|qualified
        (started|began) kindergarten
        [读念上]完{_SCHOOL}|拿到?了?(学位|毕业证)|答辩|复读|专升本
        class of
    """,
    "relocation": f"""
        moved?( (house|home|out|away|back|abroad|overseas|here|there|cities|countries))?|moving
        relocat(ed|ion|ing)|(e|im)migrat(ed|ion)|left home|settled
        搬[了的过]?(一?[次回])?新?家|搬[到去来回进出至迁]|搬|迁[居到往至]|移[居民]|定居|乔迁
        出[了的]?国
        回国|换了?城市|离开(老家|家乡)
        came to (the )?(us|usa|states|uk|canada|australia)|left the country|downsized|upsized
        落户|移到|北漂|[沪深]漂|换{_ASIDE}房子?|住进
    """,
    "relocation_relationship": "moved in( together)?|同居",
    "relationship": f"""
        (re)?marr(ied|y)|wedding|engaged|engagement|proposed|tied the knot|(got )?hitched|eloped
        widowed|(broke|break)[ -]?up|started (dating|going out|seeing)|began dating
        fell in love|got together|dumped|left me|(met|left) {_MY}(now |future )?{_PARTNER}
        (relationship|marriage) (ended|began|started)
        (started|ended|began) {_MY}(long[ -]term |serious )?relationship
        [结订再复]{_ASIDE}婚|领{_ASIDE}(结婚)?证|办?了?婚礼|分{_ASIDE}手|谈?了?恋爱|失恋|初恋|脱单
        在一起|成家|嫁|娶|求婚|(认识|遇到|遇见|交|谈|找)[了的]?我?(现在的)?个?{_PARTNER}
        (got|became) (serious|official)|(started|began) {_MY}affair|called it quits
        [分]的手|摆酒|办了?酒席?|相亲|确定关系|交往|好上了|二婚
        分了
    """,
    "divorce": f"divorced?|separated|split( up)?|离{_ASIDE}婚|离异|分居",
    "career": f"""
        (chang(ed?|ing)|switch(ed|ing)?) {_MY}{_JOB}
        (start(ed|ing)?|began|got|landed|took|found) {_MY}{_GOOD}{_JOB}
        (opened|founded|launched|set up) (my|our) own (?!account)[a-z]+
        (lost|left|quit|opened|founded|launched|set up|moved to) {_MY}{_JOB}|(new|first) job
        (job|career) (change|switch|move)s?|change of (job|career)|promot(ed|ion)|hired|fired|sacked
        laid off|layoffs?|let go|(made )?redundant|retire(d|ment)|resigned
        quit|(started|began) (working|freelancing|teaching)|went freelance
        joined|enlisted
        [换找]到?{_ASIDE}新?(工作|单位|公司)|(参加|开始)工作|第一份工作|新工作|工作(变动|调动)|调动
        跳{_ASIDE}槽|[入离辞升就]{_ASIDE}职|晋升|提拔|转{_ASIDE}行|改行|创{_ASIDE}业|失业|下岗
        被?裁员|被裁|被?辞退|被开除|退{_ASIDE}休|开{_ASIDE}家?(公司|店)|参军|入伍|当兵|退伍
        考上了?公务员
        went (self[ -]employed|part[ -]time|full[ -]time|back to work)|got the (sack|boot)
        transferred|(was )?made (partner|manager|director)|(got )?tenure
        (closed|shut down) {_MY}{_JOB}|changed fields
        被?优化|被炒|下海|转岗|调到|考上?了?编制?|上岸|裸辞|转正
        升[了的到为成]?(经理|主管|总监)
        进了?(国企|外企|大厂|体制)
    """,
    "finance_career": f"""
        (pay )?(raise|rise)|bonus|sold {_MY}(company|business|startup)
        [加涨]{_ASIDE}(薪|工资)|奖金
    """,
    "finance_relocation": f"""
        (bought|purchased|sold) {_MY}(house|home|flat|apartment|condo|property|place)
        [买卖]{_ASIDE}新?房子?|购房|拆迁
    """,
    "finance": f"""
        inherit(ed|ance)|windfall|won the lottery|came into( some)? money|bankrupt(cy)?|paid off
        (made|lost) (a lot of |some |big )?money|(income|salary|pay) (doubled|jumped|went up|rose)
        [赚挣亏赔]了?(一大?笔|不少|很多|大)?钱?|发{_ASIDE}财|中{_ASIDE}奖|继承|破产
        (收入|工资)(明显|大幅)?(增加|提高|翻倍|翻了一?[倍番]|大?涨)|还清
        (got|had|went) (into|out of) debt|debt[ -]free|(made|lost) a (fortune|killing)
        lost everything|(lost|made) (my savings|[0-9]+k)
        [赚挣亏赔]了(?:[0-9]+|[一二两三四五六七八九十百几]+)多?万|[赚挣亏赔]了|欠了?债|负债|被骗
        won [^,;.]{{1,20}} (lottery|lotto)|(go|went|gone) (bankrupt|bust)|还[完上]了?(房贷|贷款|债)
    """,
    "health": f"""
        surgery|operation|operated on|diagnos(ed|is)|hospitali[sz]ed|in (the )?hospital
        (car )?(accident|crash)|injur(ed|y)|(fell|was|got|been|seriously|very|critically) ill|sick
        (broke|fractured|tore|hurt|broken) (my |an? |his |her )?(left |right )?{_BONE}|cancer|stroke
        heart attack|(had|caught|got) covid|pneumonia|depression|appendicitis
        appendix( out| removed)?|[a-z]+ectomy|(knee|hip) replacement
        (knee|back|heart|hip|eye|shoulder) (surgery|operation)
        [做动]{_ASIDE}[大小]?手术|手术|开{_ASIDE}刀|住{_ASIDE}院|[生得患]{_ASIDE}[大重]?病|[大重]病
        病了|病重|受{_ASIDE}伤|[摔撞]?骨折|[摔撞][断伤]|出?{_ASIDE}车祸|确诊|查出|癌症?|中风|脑梗|心梗
        阑尾炎?|肺炎|抑郁症?|新冠
        miscarriage|miscarried|breakdown|burn(ed|t)?[ -]?out|concussion|chemo(therapy)?|transplant
        bypass|tumou?r|diabetes|in (the )?(icu|intensive care)
        (tonsils|gallbladder|wisdom teeth) (out|removed)
        流产|化疗|肿瘤|糖尿病|高血压|结石|[切割摘][了的掉除]*(阑尾|胆囊?|扁桃体)|摔了一跤|扭伤|抢救
        [做动]了?[^,;. ]{{1,6}}手术|[得患]了?[^,;. ]{{1,5}}[病炎癌症瘤]|阳了
        住[了过][^,;. ]{{1,5}}院
    """,
    "family": f"""
        (had|adopted|welcomed|lost) {_MY}(little )?{_KIN}|had (my|our) (first|second|third)
        lost my {_PARTNER}|gave birth|pregnant|became an? (grand)?(mother|father|mom|mum|dad|parent)
        birth of|death in the family
        [生有]{_ASIDE}({_KIN}|[二三头]胎|双胞胎|男孩|女孩)|生[子女]|怀孕|添丁|[二三]胎
        当了?(爸爸?|妈妈?)
        had a (boy|girl)|(got|became|fell) pregnant|当了?(爷爷|奶奶|外公|外婆)|抱了?孙子
    """,
    # These are the family's only if they are said of a relative.
    "fate": """
        died|death|passed( away| on)?|funeral|born|arrived|came along
        去世|过世|离世|病逝|逝世|走[了的]|没了|不在了|出生|出世
    """,
}
LOOSE: Final = frozenset(
    (
        *("joined", "quit", "hired", "fired", "settled", "split", "raise", "rise", "stroke"),
        *("transferred", "qualified", "proposed", "engaged", "dumped", "bypass", "breakdown"),
        *("operation", "promoted", "retired", "搬", "继承", "优化"),
    )
)
"""Happenings that an unknown word can turn into something else, as in "joined a band"."""
OBJECTLESS: Final = frozenset(("分了", "走了", "走的", "没了", "阳了", "passed"))
"""Happenings that are none if anything is their object: "分了" is a parting, "分了房" isn't."""

# What a sentence is about, which gives its domain only if nothing above does.
_TOPICS: Final = {
    "education": f"{_SCHOOL}|education|study|studied|studying|读书|学业|教育",
    "relocation": "relocation|lived|(new )?(house|apartment|flat)|新家|住",
    "relationship": "relationships?|marriage|dating|dated|感情|婚姻",
    "career": f"{_JOB}|worked|working|internship|工作|上班|事业|公司|单位|打工|实习",
    "finance": "finances?|money|income|salary|stocks|shares|mortgage|财务|收入|炒股|股票|投资",
    "health": "health|illness|hospital|健康|身体|医院",
    "family": "family|家庭",
    "other": "other|其他",
}

LIFE: Final = Lexicon(
    {
        **{f"about_{domain}": pattern for domain, pattern in _TOPICS.items()},
        **HAPPENINGS,
        "self": f"""
            i|we|im|ive|myself|me|(my|our) (whole )?family|my {_PARTNER} and i
            me and my {_PARTNER}
            我们?|自己|本人|全家|我们?一?家|我[和跟与]我?{_PARTNER}|我?{_PARTNER}[和跟与]我
        """,
        "kin": f"""
            {_MY}((older|younger|little|big) )?{_KIN}
            我们?家?的?(第[一二三]个)?{_KIN}|第[一二三]个{_KIN}
        """,
        "partner": f"{_MY}{_PARTNER}|我?的?{_PARTNER}",
        "someone": """
            he|she|they|his|their|you|your|someone|somebody|everyone|(best )?friends?|colleagues?
            coworkers?|boss|neighbou?rs?|roommates?|dog|cat|pet
            [他她你]们?|朋友|同学|同事|老板|邻居|别人|室友|闺蜜|狗|猫|宠物|[表堂][哥姐弟妹]
        """,
        "negation": """
            not|no|never|nothing|none|neither|nor|(did|have|has|had|was|were|do|is)nt|instead of
            rather than
            不是?|没有?|从来?没有?|从未|未|无|而不是
        """,
        # Each of these says that the thing may not have happened, or not then, or takes words back.
        "hazard": """
            if|unless|whether|almost|nearly|would|could|should|will|wont|cant
            couldnt|wouldnt|going to|gonna|plan(s|ned|ning)?|want(s|ed)?|hop(e|ed|ing)|wish(ed)?
            tried|trying|supposed|thinking|thought|consider(ed|ing)|due|expect(ed|ing)|cancel(l?ed)?
            postponed|called off|fell through|turned (it )?down|refused|rejected|failed|offer(ed)?
            applied|dream(ed|t)?|pretend(ed)?|kidding|joking|jk|sort of|kind of|kinda|sorta|counts?
            depends|except|wait|oops|sorry|mean|meant|rather|wrong|forget|ignore|what|why
            how|who|which|remove|delete|drop|undo|stop|skip|gym|club|church|choir|visit(ed|ing)?
            trip|vacation|holiday|attended|guest
            如果|要是|假如|是否|差一?点儿?|几乎|险些|本来|原本|打算|计划|准备|想
            考虑|希望|将要?|快要|预计|梦[见到]|假装|取消|推迟|黄了|没成|拒绝|失败|落榜|开玩笑|骗你
            算不算|算是?|除了|不对|错了?|等等|应该说|明年|后年|怎么|为什么|什么时候|吗|删[除掉]?
            去掉|撤销|旅游|旅行|出差|参加|记不清|不记得|不确定|不知道|有没有|是不是
        """,
        # With one of these, a date may not be when the thing happened.
        "stretch": """
            last|next|ago|years?|months?|weeks?|decades?|anniversary|until|till|by|since
            周年|年|个月|直到|以来|至今
            or|either|between|actually|remember|recall|sure|know|或者?|还是|之间
        """,
        "link": "after|before|when|while|during|following|[之以]?后|[之以]?前|期间",
        "hedge": "maybe|probably|perhaps|possibly|might( have)?|好像|可能|也许|似乎|估计",
        "contrast": "but|though|although|however|但是?|不过|可是",
        "pause": """
            [,;.!?]|(and )?then|later( on)?|afterwards|after that|plus
            然后|后来|接着|随后|还有|另外|以及
        """,
        "conjunction": "and|并且?",
        "steady": """
            still|same( (town|city|place|village|area))?|stayed|always|already|for ?ever
            (all )?my (whole |entire )?life|single|healthy|stable|steady
            还在?|一直(都?[很挺]?(好|不错))?|仍然?|已经|早就|同一[个家]?|没变过?|单身|稳定
        """,
        "preposition": """
            in|at|to|from|for|with|as|of|on|into|near|because( of)?|due to
            (went|came)( back| over)? to|became|started at
            [在从跟和与随到去来往至给被因]|[去来回进到]了|来到|回到|进入|加入|因为|为了|跟着|当了?
            成为
            [来去回]的
        """,
        "article": "a|an|the|my|our|her|him|some|一?[个家所次份场套]|我们?的",
        "plain": """
            :|it|its|that|thats|this|there|here|was|were|is|am|be|been|have|has|had|got|get|did|do
            made|took|went|happened|came|about|around|round|approx(imately)?|roughly|circa|or so|ish
            some ?time|somewhere|i (think|believe|guess|remember|recall)|like|early|mid|late|middle
            beginning|start|end|(first|second) half|spring|summer|autumn|fall|winter|christmas
            easter|back|way|just|right|also|too|again|once|twice|finally|first|second|third|new|big
            major|serious|bad|badly|really|very|pretty|quite|only|ever|both|so|up|out|off|started
            began|finished|ended|changed?|changes|one|1|time|times|ones|any|anything|anywhere|all
            much|well|oh|um|yes|yeah|sadly|unfortunately|definitely|exactly
            大概|大约|差不多|左右|前后|应该|我?记得|印象中|年?[初中底末]|[上下]半年|上旬|中旬|下旬
            [春夏秋冬][天季]?|[暑寒]假|春节|过年|国庆节?|五一|元旦
            [的了过是有也又再就才都吧啊呀呢哦嗯啦嘛份时起]|那?时候|那会儿?|当时|开始|结束|正式|终于
            刚好?|正好|确实|一起|第[一二三]次|一次|两次|各|发生|经历|变动|变化|事儿?|大|小|新
            现在的?|[这那][边里是]|对|家里|[换做去有生得]过|变过?|什么|啥|疫情(期间)?
            during (covid|the pandemic|lockdown)|huge|massive|proper|properly|officially|eventually
            basically|literally|personally|suddenly|together
            倒是|就是|顺利|成功|突然|不小心|不幸|总算|特别|比较|挺|很|好几?次|几次|多次|一下
            (went|go|been) through|both|相继|先后|own|spent|a lot|[0-9]+ (days|weeks|months|nights)
            把(贷款|房贷|债|房子)
        """,
    }
)
