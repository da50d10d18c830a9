"""What is common in writing and what is rare. General facts of the languages, rounded, and fitted to no data."""

# Letters in a thousand. The Latin ones lie between English and its European neighbours.
LATIN_LETTERS = {
    **{"e": 120, "a": 85, "t": 78, "i": 75, "n": 72, "o": 70, "s": 64, "r": 63, "l": 45, "d": 40, "h": 35, "u": 35},
    **{"c": 32, "m": 28, "p": 23, "g": 20, "f": 18, "k": 17, "b": 16, "y": 15, "v": 14, "w": 14, "z": 7, "j": 6},
    **{"x": 4, "q": 2},
}
CYRILLIC_LETTERS = {
    **{"о": 105, "е": 84, "а": 84, "и": 73, "н": 67, "т": 62, "с": 54, "р": 47, "в": 45, "л": 43, "к": 35, "м": 32},
    **{"д": 30, "п": 28, "у": 27, "я": 20, "ы": 19, "ь": 17, "г": 17, "з": 17, "б": 16, "ч": 14, "й": 12, "х": 10},
    **{"ж": 9, "ш": 7, "ю": 6, "ц": 5, "щ": 4, "э": 3, "ф": 3, "ъ": 2},
}
VOWELS = "aeiouyаеиоуыэюя"
# Of Ukrainian, Belarusian, Kazakh and Mongolian, whose spelling allows what Russian forbids.
NEIGHBOURING_LETTERS = "іїєґўәғқңөұүһ"
_FUNCTION_WORDS = (
    "is in of to it or means "
    "the and for with you your use try run not are was this that then from can yes "
    "это как для или что при его они все так нет есть через на по не значит"
)
FUNCTION_WORDS = frozenset(_FUNCTION_WORDS.split())

# Two vowels or two consonants that are often side by side. Other such pairs are rare.
COMMON_CLUSTERS = (
    "ai ao au ay ea ee ei eo eu ey ia ie io iu oa oe oi oo ou oy ua ue ui uo ya ye yi yo yu aa ae ii uu "
    "bl br bs cc ch ck cl cr ct cz dd dg dl dr ds dz ff fl fr ft gg gh gl gn gr gs hl hm hn hr ht kk kl kn kr ks kt "
    "lb lc ld lf lg lk ll lm lp ls lt lv mb mm mp ms nc nd nf ng nj nk nl nn ns nt nv nz pf ph pl pp pr ps pt "
    "rb rc rd rf rg rk rl rm rn rp rr rs rt rv rw rz sc sh sk sl sm sn sp ss st sw sz tc th tl tr ts tt tw tz "
    "wh wl wn wr ws xc xp xt zh zn zw "
    "ае аи ау аю ая ее ео ею ея иа ие ии ио ию ия ое ои оо оэ ою оя уа уе ую ые яе яю юю "
    "бк бл бн бр бс бщ бъ вв вд вз вк вл вм вн вп вр вс вт вш гд гл гн гр дв дж дк дл дн дп др дс дъ жб жд жк жн "
    "зб зв зд зк зл зм зн зр йд йк йн йс йт йч йш кв кл кн кр кс кт кц лж лк лл лн лс мб мл мм мн мп нв нг нд нк "
    "нн нс нт нф нц нч пк пл пн пр пт рб рв рг рд рж рк рм рн рп рс рт рх рш св сд ск сл см сн сп ср сс ст сх сч "
    "съ тв тд тк тл тм тн тп тр тс фл фр хв хл хн хо хр чк чн чт чш шк шл шн шт "
    "бь вь дь жь зь ль мь нь пь рь сь ть чь шь щь ьб ьв ьг ье ьз ьи ьк ьм ьн ьс ьт ьц ьш ью ья ъе ъя"
)
# What spelling all but forbids. A space stands for the edge of a word.
FORBIDDEN_PAIRS = (
    "q[^uai ]|[bcdfghjkmpqvwxz][qx]|[cfgqwx]j|[fjqvx]z|[jx][bcdfghjkmpvwz](?<!x[cp])",
    " [ъыь]|[аеиоуыэюяъьй][ъыь]|[жшщч][ыэя]|[щц][эю]|[ыъ][аоуэ]|ъ |й[ауыэюя]|[бвгджзкпфхцчшщтслмнр ]й|щ[^аеиуьно ]",
)

# Some 750 of the commonest Chinese characters, which make up about four fifths of ordinary text.
COMMON_HAN = frozenset(
    "的一是不了在人有我他这个们中来上大为和国地到以说时要就出会可也你对生能而子那得于着下自之年过发后作里用道行所然家种"
    "事成方多经么去法学如都同现当没动面起看定天分还进好小部其些主样理心她本前开但因只从想实日军者意无力它与长把机十民第"
    "公此已工使情明性知全三又关点正业外将两高间由问很最重并物手应战向头文体政美相见被利什二等产或新己制身果加西斯月话合"
    "回特代内信表化老给世位次度门任常先海通教儿原东声提立及比员解水名真论处走义各入几口认条平系气题活尔更别打女变四神总"
    "何电数安少报才结反受目太量再感建务做接必场件计管期市直德资命山金指克许统区保至队形社便空决治展马科司五基眼书非则听"
    "白却界达光放强即像难且权思王象完设式色路记南品住告类求据程北边死张该交规万取拉格望觉术领共确传师观清今切院让识候带"
    "导争运笑飞风步改收根干造言联持组每济车亲极林服快办议往元英士证近失转夫令准布始怎呢存未远叫台单影具罗字爱击流备兵连"
    "调深商算质团集百需价花党华城石级整府离况亚请技际约示复病息究线似官火断精满支视消越器容照须九增研写称企八功吗包片史"
    "委乎查轻易早曾除农找装广显吧阿李标谈吃图念六引历首医局突专费号尽另周较注语仅考落青随选列武红响虽推势参希古众构房半"
    "节土投某案黑维革划敌致陈律足态护七兴派孩验责营星够章音跟志底站严巴例防族供效续施留讲型料终答紧黄绝奇察母京段依批群"
    "项故按河米围江织害双境客纪采举杀攻父苏密低朝友诉止细愿千值仍男钱破网热助倒育属坐帝限船脸职速刻乐否刚威毛状率甚独球"
    "般普怕弹校苦创假久错承印晚兰试股拿脑预谁益阳若哪微尼继送急血惊伤素药适波夜省初喜卫源食险待述陆习置居劳财环排福纳欢"
    "您帮谢油菜肉茶酒饭睡雨雪春秋草木鱼鸡蛋糖盐"
)
