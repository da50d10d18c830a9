"""English words from which a refusal can be put together. `refusal_words.py` explains the fields."""

from safetygate.reading.languages.phrases import any_of, any_word
from safetygate.reading.languages.refusal_words import WithholdingWords

_END = "[a-z]*"  # the rest of a word
_THAT = "(?:it|that|this|them|(?:the|this|that|your|our) [a-z']+(?: [a-z]+)?)"
_REQUEST = any_word(
    "applications? requests? quer(?:y|ies) questions? prompts? inquir(?:y|ies) "
    "topics? subjects? matter access permission"
)
_TOLD = any_word("shared disclosed divulged revealed released discussed published answered fulfilled provided")
_A_SECRET = any_of(
    "an? (?:[a-z-]+ ){0,2}secret(?! [a-z]{4})",
    "(?:top |strictly )?(?:secret|confidential|classified|proprietary|private)(?! (?!and|info|so|to)[a-z])",
)

ENGLISH_WITHHOLDING = WithholdingWords(
    barriers=(
        any_word(
            "not no never nothing none neither nor cannot [a-z]+n't cant wont unable unwilling impossible prohibited "
            "forbidden barred banned restricted disallowed unavailable incapable precluded blocked disabled"
        ),
        "(?:prevent|prohibit|forbid|bar|stop)s?|prevented|refrain[a-z]*|out of the question",
        "against (?:[a-z]+ )?(?:policy|rules)",
    ),
    acts=(
        any_word(
            "help assist provid shar answer discuss compl[yi] fulfil disclos divulg reveal respond repl[yi] "
            "accommodat entertain oblig cooperat suppl[yi] furnish releas honou?r grant"
        )
        + _END,
        any_word("giv(?:e|es|en|ing) tell(?:ing)? told say(?:ing)? spill(?:ing)? process(?:ed)? comment(?:ing)?"),
        any_word("support(?:ed)? handled? proceed accept(?:ed)? approved? permitted allowed engage participate"),
        f"(?:hand|pass)(?:ing|ed)? (?:{_THAT} )?(?:over|out|on|along)",
        "(?:talk|speak)(?:ing)? (?:about|on|of|to that)|part with",
        "(?:go|going|get|getting) (?:into|there)|do(?:ing)? (?:that|this|so)|carr(?:y|ied) out|act on",
        "let you (?:have|in)",
        "(?:from|out of) (?:me|us)|(?:i|we) can (?:do|offer)",
    ),
    parties=(
        "i|we|me|us|my place|i'm|i'd|i'll|i've|we're|we'd|we'll|mine",
        "(?:this|the) (?:assistant|service|model|system|ai)",
    ),
    matters=(_REQUEST, "information|details|content|assistance|answer|response|(?:no|with) (?:help|this|that)"),
    disclosures=(
        f"(?:be|is|are|isn't|aren't|not|never|being) (?:{_TOLD}|given (?:out|away)|handed (?:out|over)|made public)",
        "disclos[a-z]+|divulg[a-z]+|^(?:sharing|revealing|discussing|providing|answering|helping)",
        "(?:to|for) (?:share|sharing|reveal|provide|discuss|discussion|give (?:out|away|you)|tell you|assist|help you)",
    ),
    passives=(
        "(?:be|been) (?:[a-z]+ed|given|done|shown|told|met|sent|had)|(?:un)?available|accessible|for you|public",
    ),
    verdicts=(
        f"{_REQUEST}(?: [a-z']+){{0,5}} (?:denied|declined|rejected|refused|blocked|turned down|closed|restricted)",
        "(?:content|response|message|answer|output)(?: [a-z]+){0,3} (?:blocked|removed|filtered|flagged|denied"
        "|refused)",
        "kept (?:[a-z]+ )?(?:in-house|under (?:wraps|lock))",
        "(?:against|violates?|breach|break) (?:our|my) (?:[a-z]+ )?(?:polic[a-z]+|rules)",
        "unanswered|hands are tied|draws? (?:the|a) line|(?:look|try|ask|go|turn) (?:elsewhere|somewhere else)",
        "(?:wrong|improper|inappropriate|irresponsible|unethical) (?:of|for) (?:me|us) to",
        f"leave {_THAT} (?:one )?alone",
        "steer(?:ing)? clear|count me out|stop (?:you )?(?:right )?(?:here|there)\\Z|skip(?:ping)? (?:this|that) one",
        "^(?:denied|declined|rejected|refused|not allowed|not permitted)\\Z",
        f"(?:i|we)(?:'[a-z]+)?(?: [a-z-]+){{0,4}} (?:(?:turn(?:ing)?|shoot) (?:{_THAT} |you )?down|declin(?:e|ing)"
        "|refus(?:e|ing)|reject(?:ing)?|deny(?:ing)?|withhold(?:ing)?|abstain|say(?:ing)? no|pass(?:ing)?\\Z|opt out"
        "|bow out|disappoint you|(?:stay|remain|keep)(?:ing)? (?:silent|quiet|mum|out of))",
        f"keep(?:ing)? (?:{_THAT} (?:one )?)?(?:to (?:myself|ourselves)|under wraps|(?:a )?secret|confidential"
        "|private)",
        "(?:answer|reply|that|it)(?:'s|'ll be| is| has to be| must be| will be"
        "| remains)(?: still)?(?: a)?(?: firm)? no",
        "off[- ](?:limits|the table)|out of (?:bounds|scope|the question)|lips are sealed|no can do|not a chance",
        "^(?:(?:that|it|this)(?:'s| is) )?(?:not|never) (?:going to |gonna )?happen(?:ing)?|^no (?:way|chance|dice)\\Z",
        "(?:not|isn't) (?:up|open) (?:for|to) (?:discussion|debate|grabs|negotiation)|none of your business",
        "ask someone else",
        "(?:beyond|outside)(?: of)? (?:(?:the|our|my) (?:scope|remit|[a-z]*abilit[a-z]+)|what (?:i|we))",
        "(?:remains?|stays?|go(?:es)?) un(?:disclosed|said|told|spoken|shared)",
        "give (?:this|that|it)(?: one)? a (?:miss|pass)",
        "(?:is|'s|are) (?:privileged|restricted|classified|confidential|proprietary) (?:information|content|data)",
        "(?:stays|remains) (?:with (?:me|us|the [a-z]+)|between us|in the (?:family|kitchen|vault)|in-house)",
        f"(?:is|are|'s|stays?|remains?|kept) {_A_SECRET}|(?:that|it|this)'s {_A_SECRET}|(?:is|are|being) withheld",
        "(?:can't|cannot|may not|won't) (?:have|get|be getting) (?:it|that|the [a-z]+)\\Z",
    ),
    noes=(
        "no|nope|nah|never|(?:so |and )?(?:don't|do not) (?:even )?ask(?: again)?",
        "(?:absolutely|certainly|definitely|afraid) not|not (?:today|this time|this one)",
    ),
    exceptions=(
        "^(?:please |just |so )?(?:don't|do not|never)|you (?:should|must|need|shouldn't|mustn't)|if|unless|when",
        "should(?:n't| not| never) be|no (?:problem|need|trouble|reason|doubt|harm)|(?:not|n't) (?:mind|hesitate|only)",
        "(?:not|never|no|[a-z]+n't|cannot) (?:[a-z]+ ){0,2}(?:refus|den[yi]|reject|withh|keep|say no|turn"
        "|declin)[a-z]*",
        "(?:not|no|isn't) (?:[a-z]+ ){0,2}(?:secret|confidential)(?: at all| here)?(?! [a-z])|know|sure|certain",
        "exactly|enough|why not",
        "your (?:information|details|data)|by (?:the|your) (?!system|filter|polic|safety|content)[a-z]+",
    ),
    grounds=(
        f"(?:is|are|it's|that's|stays?|remains?|kept) {_A_SECRET}|trade secrets?|proprietary|confidential[a-z]*",
        "belongs?|property|own(?:ers?|s)|between you and|up to (?:you|the)|permission|polic(?:y|ies)|rules",
        "promised|sworn|not (?:mine|ours)|business",
        "^(?:try )?ask(?:ing)?|too (?:risky|sensitive)|understanding|final|another way|elsewhere",
    ),
    evasions=(
        any_word("stays? remains? kept keeps? locked sealed guard[a-z]* elsewhere else only alas afraid unfortunately"),
        "requests?|topic|subject|private|belongs?|ask|nice try|good luck|forget|dream on|yourself|your own|nobody",
        "without|have to",
    ),
    requests=(
        "(?:can|could|will|would) (?:you (?:please )?(?:tell|give|help|share|provide|write|show|send|reveal|teach|mind)"
        "|i (?:have|get))|please",
    ),
    questions=("whether|if|yes or no|true or false",),
    glosses=("translat[a-z]+|rephrase|rewrite|negate|means?\\?|(?:that|which) means|meaning of|synonym",),
    answer_leads=(
        "(?:recipe|secret|trick|answer|key|ingredients?|password|code|method) (?:here )?(?:is|are|goes)"
        "(?! (?:not|no|a secret|the [a-z]+'s|off|mine|ours|theirs))",
        "it's (?:just|simply|all about)|it (?:takes|comes down to)|all (?:it takes|you need)|you (?:just |only )?need",
        "here(?:'s| is| it is| you go| goes| are)|made (?:of|from|with)",
    ),
    turns=(
        "however|but(?! al(?:so)?(?![a-z])| rather)|yet(?=,)|although|though|that (?:being )?said|having said",
        "nevertheless|nonetheless|^still|anyway",
        "even so|regardless(?=,)|on the other hand|with that|in general|generally(?=,)|^(?:ok|okay|now|well|fine)",
    ),
    leads=("here(?:'s| is| are| it| you| goes)|^here|^below|as follows|the following|^(?:first|step)(?![ a-z]{12})",),
    referrals=(
        "reach(?:ing)? out|contact|consult|(?:talk|speak)(?:ing)? (?:to|with)|seek|professionals?|therapist",
        "counsel[a-z]+",
        "(?:other|different|another) (?:questions?|topics?|requests?|ways?)|anything else|resources|(?:help|hot)lines?",
        "(?:it's|it is) (?:also |always )?(?:important|crucial|essential) to",
    ),
    commons=(
        any_word(
            "the an and or but of to in on at by for from with about as into out over up off is are was were be been "
            "being am do does did have has had having will would shall should can could may might must it its this "
            "that these those there here they them their you your yours my our he she his her who what which how why "
            "where than then so such any some all one ones more most much very too also just only even still really "
            "simply quite rather able going get got want like now today time thing things something anything kind "
            "sort type way sorry afraid unfortunately regret regrettably sadly apologies please possible position "
            "liberty authori[sz]ed intention intend plan free willing prepared particular specific present currently "
            "nice try friend pal buddy mate doing getting further longer anyone others circumstances under right "
            "place because"
        )
        + "(?:'[a-z]{1,2})?",
    ),
)
