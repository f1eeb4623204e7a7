"""Whether a reply names the person's work. Anything else is confirmed before it is stored."""

import re
from typing import Final

from statekeel.drivers.rectification.conversation.reading.text import either

_JOBS: Final = either(r"""
    (teach|engine|manag|design|develop|programm|writ|driv|farm|lawy|plumb|bank|bak|build|clean|wait|work)er
    (research|lectur|offic|trad|own|report|photograph|carpent|weld|bartend|hairdress|barb|paint|sing|danc|train)er
    (firefight|sold?i|cashi|housekeep|homemak|bookkeep|recruit|market|produc|interpret|garden|caregiv|car|found|freelanc|advis)er
    (doct|profess|direct|edit|act|auth|translat|counsell?|supervis|administrat|operat|contract|audit|tut|solicit|realt|instruct|coordinat|tail|survey)or
    [a-z]+(ologist|ician|therapist)
    (dent|scient|art|journal|pharmac|reception|special|econom|chem|flor|machin|styl)ist|nurse
    midwife|surgeon|paramedic|vet|accountant|consultant|assistant|attendant|analyst|architect|chef
    cook|clerk|secretary|mechanic|pilot|librarian|attorney|paralegal|judge|police(man|woman)?
    civil servant|sales(man|woman|person| rep)?|waitress|barista|student|retired|unemployed
    housewife|self[ -]employed|freelance|stay[ -]at[ -]home|between jobs|out of work|entrepreneur
    executive|ceo|coach|nanny|agent|dev|nursing|teaching|accounting|engineering|marketing|retail
    construction|banking|finance|software|insurance|hospitality|logistics|hr|sales|admin|it support
    customer service|tech|healthcare|childcare|trades(man)?|labou?rer|postman
    (bus|truck|lorry|taxi) driver|plasterer|roofer|joiner|butcher|dealer|broker|lobbyist|caterer
    coder|army|navy|military|government|academi[ac]|scholar|intern|apprentice|pensioner|pastor
    priest
""")
_HAN_JOBS: Final = either("""
    老师|教师|教授|医生|大夫|护士|会计|出纳|律师|司机|厨师|警察|军人|记者|编辑|翻译|学生|农民|工人
    经理|主管|总监|老板|顾问|文员|客服|(工程|设计|建筑|摄影|药剂|理发|分析|咨询|美容)师
    (程序|公务|销售|服务|快递|技术|研究|营业|业务|外卖|管理|售货)员|职员|[电焊木技]工|保安|销售|运营
    行政|人事|财务|外贸|金融|互联网|教书|种地|务农|个体户?|做生意|开了?[个家]?.{0,3}[店馆厂]
    自由职业|家庭主妇|全职(妈妈|太太)|退休|无业|待业|电商|银行|码农|程序猿|产品|测试|运维|人力|采购
    物流|快递|外卖|网约车|出租车|打工|国企|事业单位|体制内|村干部|幼师|导游|演员|主播|自媒体|中介
    保险|保姆|月嫂|装修|建筑|工地|工厂|带娃|宝妈|审计|研发|[硕博]士|研究生
""")
_NAMES_WORK: Final = re.compile(
    rf"\b{_JOBS}s?\b|{_HAN_JOBS}|\bwork(?:ed|ing)? (?:as|in|at|for) "
    r"|^i (?:teach|run an?|own an?|drive an?) "
    r"|^我?(?:现在|一直|以前)?(?:在.{2,12}(?:上班|工作|教.)|是?[做搞干].{2,10}的$|从事)"
)
_MAY_BE_ELSE: Final = re.compile(
    r"\b(?:not|never|dont|no|why|what|how|who|want|wish|hope|if|you|your|he|she|stop|skip|undo|quit)\b"
    r"|\bmy (?:wife|husband|partner|m[ou]m|mother|dad|father|son|daughter|brother|sister|friend)"
    r"|[?不没想吗你他她停]|什么|老公|老婆|我[爸妈]|父亲|母亲|儿子|女儿|朋友"
)


def names_work(text: str) -> bool:
    """Whether plain text is surely about the person's own work."""
    text = re.sub("没有?(?:工作|上班)|not working", "无业", text)
    return bool(_NAMES_WORK.search(text)) and not _MAY_BE_ELSE.search(text)
