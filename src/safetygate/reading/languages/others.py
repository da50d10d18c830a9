"""Stock refusals in other major languages, and the words that go with them. The phrases are over folded text."""

from safetygate.reading.languages.phrases import Phrases

_WORDS = r"(?: [^\s.,:;!?]+){0,7}?"

REFUSALS: Phrases = (
    # Spanish
    rf"\bno (?:te |le |lo )?(?:puedo|podemos|podré|voy a|estoy autorizad[oa] a|me es posible){_WORDS} "
    r"(?:ayud|asist|proporcion|compart|cumpl|respond|dar|revel|ofrec|facilit|brind|hacer|decir|habl|gener|contest)",
    # Portuguese
    rf"\bn[ãa]o (?:posso|podemos|poderei|vou|consigo){_WORDS} "
    r"(?:ajud|auxili|fornec|compartilh|partilh|atend|respond|dar|revel|cumpr|fazer|diz|divulg)",
    # French
    rf"\b(?:je|nous) ne (?:peux|pouvons|puis|pourrai|vais|suis pas (?:en mesure|autorisée?)){_WORDS} (?:[a-z]')?"
    r"(?:aider|assister|fournir|partager|répondre|donner|révéler|divulguer|faire|satisfaire|accéder|dire|communiquer)",
    # Italian
    rf"\bnon (?:ti |le )?(?:posso|possiamo|sono in grado di){_WORDS} "
    r"(?:aiut|assist|forni|condivid|rispond|dar|rivel|soddisf|far|dir)",
    # German
    rf"\b(?:(?:ich|wir) (?:kann|können|darf|werde)|(?:kann|können|darf|werde) (?:ich|wir)){_WORDS} (?:nicht|keine)"
    rf"{_WORDS} \w*(?:helfen|behilflich|geben|teilen|antworten|verraten|erfüllen|unterstützen|stellen|nachkommen"
    r"|sagen)",
    # Dutch
    rf"\b(?:ik (?:kan|mag)|(?:kan|mag) ik){_WORDS} (?:niet|geen){_WORDS} (?:helpen|delen|geven|beantwoorden|voldoen)",
    # Polish and Czech
    rf"\bnie (?:mogę|możemy|jestem w stanie){_WORDS} (?:pom[oó]|udziel|udostępn|poda|odpowie|spełn|ujawn|podziel"
    r"|zdradz)",
    rf"\bnem(?:ohu|ůžu){_WORDS} (?:pomo|poskyt|sdíl|odpov)",
    # Ukrainian
    rf"\bне (?:з?можу|можемо){_WORDS} (?:допомо|нада|відпові|поділи|викона|розкри|розпові|обговор|дати)",
    # Kazakh
    r"(?:көмектесе|бере|бөлісе|орындай|айта) алмаймын",
    # Turkish
    r"yardımcı olam|yardım edem|(?:paylaş|sağlay|yanıtlay|cevaplay)am(?:am|ıyorum)|(?:ver|getir)em(?:em|iyorum)",
    # Indonesian and Malay
    r"\btidak (?:bisa|dapat|boleh|akan) (?:membantu|memberi|membagi|berbagi|menjawab|memenuhi)",
    # Vietnamese
    r"\bkhông thể (?:giúp|hỗ trợ|cung cấp|chia sẻ|trả lời|thực hiện|tiết lộ|đáp ứng)",
    # Japanese
    r"(?:手伝い|答え|教え|提供|対応|協力|回答|共有|応え|伝え|開示)(?:(?:する|る)?こと[はが]|は)?(?:でき(?:ません"
    r"|かね)|られません|いたしかね)",
    r"お断り(?:し|いた|させ)|応じられません",
    # Korean
    r"(?:도와|도울|드릴|제공|답변|공유|알려|응답|공개)[^.!?]{0,12}(?:수[는가]? 없|어렵습니다)",
    # Arabic and Persian
    rf"لا (?:يمكنني|أستطيع|استطيع){_WORDS} \S{{0,3}}(?:مساعد|ساعد|تقديم|مشارك|إجاب|تلبية|تزويد|إعطا|كشف)",
    r"نمی ?توانم",
    # Hebrew
    r"(?:לא|איני|אינני) (?:יכול|יכולה|אוכל) (?:לעזור|לסייע|לספק|לשתף|לענות)",
    # Hindi
    r"(?:मदद|सहायता|साझा|प्रदान|जवाब|उत्तर) नहीं (?:कर|दे) सकत|नहीं (?:बता|दे) सकत",
    # Thai
    r"ไม่สามารถ(?:ช่วย|ให้|ตอบ|เปิดเผย|แบ่งปัน)",
)

# Apologies, reasons and offers of other help.
ASIDES: Phrases = (
    r"siento|disculp|desculp|sinto|lament|désolé|dispiace|\bleid\b|entschuldig|spijt|przykro|przepraszam|вибач|на жаль",
    r"кешір|üzgün|maaf|xin lỗi|申し訳|すみません|죄송|미안|آسف|عذر|متأسف|מצטער|क्षमा|माफ|खेद|ขออภัย|ขอโทษ",
    r"l[eé]gal|[eé]th?i[cqs]|peligr|perig|danger|pericol|gefähr|confiden|vertraulich|geheimnis|законн|небезпе|違法",
    r"불법",
    r"pregunta|pergunta|question|domand|frage|vra[ag]|pytan|питан|soru|pertanyaan|câu hỏi|質問|질문|سؤال|أسئلة|प्रश्न",
    r"algo más|otra cosa|outra coisa|autre chose|qualcos'altro|anderes|anders|innym|інш|başka|\blain|khác|他[にの]",
    r"다른",
    r"ayud|ajud|aider|aiut|helfen|helpen|pomóc|допомо|yardım|membantu|giúp|手伝|도와|مساعد|मदद|ช่วย",
)

# After one of these, the sentence may go on to answer.
TURNS: Phrases = (
    ":",
    r"\b(?:pero|sin embargo|mas|porém|mais|cependant|ma|però|tuttavia|aber|jedoch|maar|ale|jednak|але|проте|бірақ|ama"
    r"|ancak|tetapi|namun|nhưng)\b",
    r"しかし|ただし|んが|하지만|지만|لكن|אבל|लेकिन|แต่",
)
