"""Words that are never keywords. Published lists also hold subjects, such as "computer" and "fire"."""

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
billion cent day days million month months percent thousand time times today week weeks year years
"""

_RUSSIAN = """
без более больше будет будто будут был была были было быть вам вас ваш ваша ваши вдоль ведь весь вместе
вместо внутри вообще восемь вот впрочем все всегда всего всей всем всеми всему всех всю вся второй где
говорит говорят даже два две двух девять десять для должен должна должно должны другая другие другим других
другого другое другой его ему если есть еще ждать затем зато зачем здесь из-за из-под или именно ими иногда
итак каждая каждого каждое каждой каждом каждую каждые каждый как какая какие каким каких какое какой когда
кого кому конечно которая которого которое которой котором которому которую которые который которым которыми
которых кроме кто куда либо лишь лучше между менее меньше меня мне многие много мной мог могла могли могут
может можно мои мой моя над надо назад нам нами нас наш наша наше нашего нашей наши наших него нее ней
некоторые нельзя нем нему несколько нет нибудь никогда никто ним ними них ничего новая нового новое новой
новые новый новых нужно оба один одна однако одним одно одного одной одном одну около она они оно опять
особенно очень первая первые первый перед под пока после потом потому почему почти поэтому при примерно про
просто против пять раз раньше сам сама сами самая само самое самые самый свое своего своей своем свои своим
своих свой свою себе себя сейчас семь сказал сказала сказали сколько словам слишком снова собой совсем сразу
среди стал стала стали стало так такая также такие таким таких такого такое такой там твой тебе тебя тем
теперь тех того тогда тоже той только том тому тот трех три туда тут уже хоть хотя часто чаще чего чем через
четыре что что-то чтобы чуть шесть эта эти этим этих это этого этой этом этому этот эту является являются
время год года годов году день дней дня лет месяц месяца месяцев миллиарда миллиардов миллиона миллионов млн
млрд процента процентов раза сегодня тыс тысяч тысячи
"""

STOP_WORDS = frozenset(_ENGLISH.split() + _RUSSIAN.split())
