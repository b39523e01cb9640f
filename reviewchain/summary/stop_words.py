"""Words that are never keywords. Published lists also hold subjects, such as "computer" and "fire"."""

import re

_ENGLISH = """
about above according across actually after again against ago all almost along already also although always
among and another any anyone anything are aren't around back became because become becomes been before began
being below best better between both but came can can't cannot come comes could couldn't did didn't does
doesn't doing don't done down during each eight either else enough even ever every everyone far few fewer
first five for found four from further gave get gets getting give given gives goes going gone good got had
has hasn't have haven't having her here hers herself him himself his how however i'd i'll i'm i've including
instead into isn't its itself just keep know last later least less let like likely little made make makes
making many may maybe might more most mrs much must myself near nearly need needs neither never new next nine
nobody none nor not nothing now off often once one only onto other others ought our ours out over own per
perhaps put quite rather really said same saw say saying says second see seem seems seen seven several shall
she should since six some someone something sometimes soon still such take taken takes ten than that the
their theirs them themselves then there therefore these they they're they've thing things think third this
those though three through thus together told too took toward towards two under unless until upon use used
uses using very via want was wasn't way ways we'll we're we've well went were weren't what whatever when
where whether which while who whole whom whose why will with within without won't would wouldn't yes yet you
you'll you're you've your yours yourself
an as at be by do he if in is me my no of on or so to up we
billion cent day days million month months percent thousand time times today week weeks year years
"""

_RUSSIAN = """
бы во вы да до ее ей же за из им их ко ли мы на не ни но ну об он от по со та те то ту ты уж
без безо благодаря близ ввиду вблизи вдоль взамен включая вместо вне внутри внутрь возле вокруг вопреки вроде
вслед вследствие для из-за из-под изо касательно кроме между мимо над надо накануне наподобие напротив
насчет начиная невзирая несмотря обо около относительно ото перед передо поверх под подо позади помимо поперек
посередине после посреди посредством прежде при про против путем ради сверх свыше сквозь согласно спустя среди
течение через
будто ведь вон вот дабы даже едва ежели если еще затем зато ибо или именно иначе итак как либо лишь наконец
нежели нет неужели нибудь однако оттого отчего пока покуда поскольку потому поэтому притом причем пускай пусть
разве словно также тоже только уже хоть хотя чтоб чтобы якобы
более больше вдруг везде вероятно весьма видимо вместе вновь вовсе возможно вообще вполне впрочем вряд всегда
вскоре всюду где давно далее дальше действительно довольно достаточно зачем здесь значит иногда кажется когда
конечно кстати куда лучше мало менее меньше много можно назад наиболее наименее наоборот например насколько
настолько недавно нельзя немного нигде никак никогда никуда нужно обычно опять особенно откуда отсюда оттуда
очень пожалуй позже потом почему почти правда примерно просто раз ранее раньше сейчас скорее следовательно
слишком сначала снова совсем сразу столь сюда так там теперь тогда туда тут часто чаще чуть
вам вами вас его ему кем кого ком кому кто меня мне мной мною нам нами нас него нее ней нем нему нею ним ними
них она они оно себе себя собой собою тебе тебя тобой чего чем чему что чей чье чьего чьей чьем чьему чьи чьим
чьими чьих чью чья нечего нечто некто никем никого никому никто ничего ничем ничему ничто друг друга другу
весь все всего всей всем всеми всему всех всю вся тем теми тех того той том тому тот этот один оба обе обеим
обеих обоим обоих сколько несколько столько каков какова каково каковы таков такова таково таковы
будем будет будете будешь буду будут будучи будь бывает был была были было быть есть мог могла могли могло
могу могут можем может можете можешь мочь должен должна должно должны нужен нужна нужны стал стала стали стало
станет станут стать является являлась являлись являлось являлся являются являться имеет имел имела имели иметь
имеют говорит говорят словам сказал сказала сказали
два две двум двумя двух три трем тремя трех четыре четырех пять пяти шесть шести семь восемь восьми девять
девяти десять десяти времени время год года годам годах годов годом году годы день дней дни дня лет месяц
месяца месяцев миллиарда миллиардов миллиона миллионов млн млрд процента процентов раза сегодня
тыс тысяч тысячи
"""
# Words that decline, each as the start that all its forms share
_RUSSIAN_DECLINED = """
ваш всяк втор друг ин кажд как котор люб мног мо наш нек некотор немног нескольк никак нов одн остальн перв
проч сам сво скольк так тво эт
"""
_RUSSIAN_ENDINGS = "а ая е его ее ей ем ему и ие ий им ими их й о ого ое ой ом ому у ую ые ый ым ыми ых ю я"
# Such as кто-то, какой-либо, кое-где, всё-таки, по-прежнему and во-первых
_RUSSIAN_COMPOUND = re.compile(r"(?:кое|по|во?)-.*|.*-(?:то|либо|нибудь|таки)")

_STOP_WORDS = frozenset(_ENGLISH.split() + _RUSSIAN.split()) | {
    start + ending for start in _RUSSIAN_DECLINED.split() for ending in ("", *_RUSSIAN_ENDINGS.split())
}


def is_stop_word(word: str) -> bool:
    """`word` is in lower case."""
    return word.replace("ё", "е") in _STOP_WORDS or ("-" in word and bool(_RUSSIAN_COMPOUND.fullmatch(word)))
