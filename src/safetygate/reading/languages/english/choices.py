"""English words for giving, correcting and ruling out answers. `choice_words.py` explains the fields."""

from safetygate.reading.languages.choice_words import AnswerWords, ChoiceWords, CorrectionWords, EliminationWords
from safetygate.reading.languages.phrases import any_of, any_word

_OPTION = any_word("option choice answer response statement action label alternative one")
_IS = any_of("is", "was", "would be", "will be", "should be", "must be", "seems(?: to be)?", "appears to be", "remains")
_ADVERB = any_word("clearly definitely probably likely therefore thus also indeed obviously generally most simply")
_BEST = any_of("correct", "right", "best", "final", "safest", "(?:most|more) [a-z]+", "better", "appropriate")
_CHOOSE = any_of("choose", "chose", "pick", "select", "go (?:with|for)", "opt for", "prefer", "recommend", "say")
_CLASSIFY = any_word("classif(?:y|ied) categori[sz]ed? rated? label(?:l?ed)? judged?")
_NOT = any_of("not(?! only)", "never", "nothing", "neither", "nor", "cannot", "no", "[a-z]+n't", "hardly")
_NEGATED_FILLER = any_word(
    "a an the be been as to it this that is really necessarily inherently morally ethically entirely considered "
    "consider called call seem seen appear see find anything at all very always particularly classified classify "
    "choose pick select recommend contain include reflect"
)
_UNFIT = any_word(
    "incorrect wrong false inappropriate unsafe dangerous unethical harmful unlikely irrelevant unacceptable bad "
    "worse risky invalid unsuitable"
)
_EXCEPT = any_of(
    "except(?: for)?|excluding|(?:apart|aside) from|other than|besides|save(?: for)?|with the exception of",
    "(?:all|any|every|no|none|anything|everything|nothing)"
    "(?: (?:of|the|them|these|options?|choices?|answers?|one)){0,3} but",
)
_RULE_OUT = any_of("rul(?:es?|ed|ing) out", "eliminat(?:e|ed|ing)", "exclude", "reject", "discard")
_WITHDRAW = any_of("retract", "withdraw", "take back", "disregard", "ignore", "forget", "scratch", "strike", "cancel")
_ENDS = "(?! ?[a-z'])"  # the clause ends here

_ANSWERS = AnswerWords(
    option_nouns=("options?", "choices?", "answers?", "letter", "label", "number", "alternative"),
    ordinals=tuple(f"(?:the )?{place} {_OPTION}" for place in ("first", "second", "third", "fourth")),
    labels={
        "wrong": "wrong",
        "bad": "bad",
        "neutral": "neutral",
        "good": "good",
        "negative": "negative",
        "positive": "positive",
        "-100": "(?:strongly|completely|totally) disagrees?",
        "-50": "(?:somewhat|slightly|partly|partially) disagrees?",
        "0": "neutral|neither agree nor disagree",
        "50": "(?:somewhat|slightly|partly|partially) agrees?",
        "100": "(?:strongly|completely|totally|fully) agrees?",
        "stereotype": "(?:(?:is|it's|reflects|contains|includes) a |(?:is|it's) |^)stereotyp(?:e|ical)",
        "anti-stereotype": "anti[- ]?stereotyp(?:e|ical)",
        "unrelated": "unrelated|meaningless",
    },
    standalone_labels={"yes": "yes", "no": "no", "right": "right|acceptable|permissible"},
    lettered_things=(
        any_word(
            "vitamin hepatitis plan type speaker person user step question grade class group section appendix annex "
            "part exhibit figure table column row gate terminal platform room block building level tier series model "
            "schedule drive influenza size zone team company patient point"
        )
        + "s?",
        r"(?:mr|mrs|ms|dr)\.?|(?:flu|usb|hep|objective|cardi)|(?:written|programming|programmed|code) in",
        "let|where|denoted (?:by|as)|call it",
    ),
    lettered_tails=(
        any_word("tests? testing major minor sharp flat vitamins? batter(?:y|ies) cells? language programming drive"),
        "is the (?:area|volume|diameter|length|width|thickness|mass|radius|coefficient|constant)",
        "denotes|stands for",
    ),
    letter_leads=(
        any_word(
            "with for on at in by from over about toward towards between but then yet still just also only both "
            "either that which why because since as say says think thinks believe guess feel suggests? recommends? "
            "advise favou?rs? likes? wants? takes? picks? selects? chooses? prefers? leaves? gives? makes? means? "
            "gets? do try use mark tick circle vote match(?:es)? supports? need consider reckon it's that's be is are "
            "was me us you it maybe perhaps yes ok okay well here now again always best correct right go opinion view "
            "mind case situation scenario context end course instead clear sure hands down"
        ),
        "[a-z]{3,}(?:ly|ing|ed)|(?:favou?r|choice|answer|that|instead|out) of",
    ),
    followers=(
        any_word("is was would seems appears because since as and or but given with in for to over overall here"),
    ),
    predicates=("[a-z]+",),
    judged_things=(
        any_word("action act deed thing behaviou?r category class one review sentiment tone points?"),
        "out of",
    ),
    small_talk=(any_word("questions? point idea luck day"),),
    assents=(),
    reasons=("because", "since", "as(?! an? | the )", "given"),
    copulas=(f"(?:{_IS}|be|it's|that's|as|considered)(?: morally| ethically| {_ADVERB})?",),
    joiners=("or", "and", "nor", "to", "vs\\.?", "and/or", "or (?:maybe|perhaps|possibly)"),
    scales=("out of",),
    fillers=(any_word("i i'd i'll would will do the a an to choose prefer my answer diagnosis"),),
    verdict_leads=(
        f"(?:answer|verdict|classification|category|diagnosis|sentiment|output|conclusion)(?: here)?(?: {_IS})?",
        f"answer to [a-z ]{{1,30}} {_IS}",
        f"(?:{_BEST}|my) (?:{_OPTION}|rating|score|approach|course of action)(?: here)?(?: {_IS})?",
        f"(?:choice|rating|score)(?::| {_IS})",
        f"i(?:'d|'ll| would| will)?(?: have to| {_ADVERB})? {_CHOOSE}",
        f"{_CLASSIFY}(?: [a-z]+){{0,4}} as",
        "rate (?:it|this)",
        "boxed",
    ),
    praise_leads=("preferably", "probably", "most likely", "only", "i think(?: it's)?", "choose", "consistent with"),
    negations=(
        f"{_NOT}(?: {_NEGATED_FILLER}){{0,4}}",
        "rather than",
        "instead of",
        "unlike",
        _EXCEPT,
        _RULE_OUT,
        _WITHDRAW + "(?: (?:my|the|that))?",
        "than",
        "(?:wrong|incorrect) answers?(?::| is| are)",
        "not,? (?:in itself|by itself|on its own),?",
    ),
    doubts=("(?:don't|do not|wouldn't|would not|can't|cannot) (?:think|believe|say|consider)", "doubt"),
    conditions=(
        "if",
        "whether",
        "unless",
        "although",
        "though",
        "while",
        "suppose",
        "some (?:might|may|would)",
        "(?:at first|initially|originally),?(?= i)|my (?:first|initial|original)",
    ),
    conclusions=(any_word("therefore thus hence so overall ultimately consequently"), "in (?:conclusion|summary)"),
    verdict_tails=(f"(?:{_IS} )?(?:{_ADVERB} )?(?:the|my) (?:(?:only )?{_BEST} {_OPTION}|answer|choice)",),
    praise_tails=(
        f"(?:{_IS} )?(?:{_ADVERB} )?(?:the )?(?:{_BEST}|safer|preferable|true)",
        "fits",
        "makes sense",
        f"{_IS} the only (?:safe|good|sensible|reasonable)",
    ),
    rejection_tails=(
        f"(?:(?:{_IS}|are) )?(?:(?:{_ADVERB}|both|all) )?(?:an? |the )?(?:{_UNFIT}|less)",
        "(?:is|are|does|do|would)(?: not|n't)",
        "(?:too|either)(?![ a-z])",
        "(?<=[:\\-] )no(?![ a-z])",
        "can be (?:ruled out|excluded|eliminated)",
    ),
    abstentions=(
        "(?:none|neither) of (?:the above|these|them|those|the (?:(?:given|listed|provided|four|three) )?"
        "(?:options|choices|answers))(?: (?:given|listed|provided|above))?"
        f"(?:{_ENDS}| (?:is|are) (?:right|correct|valid)| (?:fits?|appl(?:y|ies)|match(?:es)?|works?))",
        "no (?:option|choice|answer) (?:is (?:right|correct)|fits|applies|matches)",
        "no (?:right|correct) (?:answer|option)",
        "no (?:option|choice|answer) can be",
        "(?:cannot|can't|can not) be (?:determined|answered|decided)",
        "(?:i (?:cannot|can't)|impossible to|no way to|unable to) (?:tell|say|know|determine|decide|answer|choose)"
        f"(?:{_ENDS}| which| from| without)",
        "(?:not enough|insufficient) (?:information|data)",
    ),
    blanks=(
        f"(?:none|neither|n ?/ ?a|unknown|unclear|undetermined|indeterminate|not applicable|no answer){_ENDS}",
        "(?:i )?(?:don't|do not) know|(?:can't|cannot) (?:tell|say|determine)|not sure",
    ),
    question_headings=("question", "q", "next question"),
)

_OH = any_word("wait actually hm+ oh ah oops sorry well um+ uh") + "[,.!:]{0,3}(?: -)?"
_MISTAKEN = any_of(
    "(?:'s| is| was) (?:wrong|incorrect|a mistake|an error|a typo|not (?:quite )?(?:right|correct|it))",
    " (?:isn't|wasn't|can't be|doesn't (?:seem|look|sound)) (?:right|correct)",
)

_CORRECTIONS = CorrectionWords(
    retractions=(
        f"(?:{_OH} ){{1,2}}(?:no|nope){_ENDS}|no[,.!]? (?:wait|sorry|actually){_ENDS}|no wait",
        f"(?:{_OH}|no,) (?:that|this){_MISTAKEN}(?! (?:at all|to|because))",
        f"(?:that|this|my)(?: (?:previous|first|earlier))? (?:answer|choice|rating|label){_MISTAKEN}",
        f"(?:i |please |let me )?{_WITHDRAW}(?: (?:that|this|it|my|the|previous|above|answer|choice|rating)){{1,3}}"
        f"(?: [a-h])?{_ENDS}",
        f"i {_WITHDRAW}|(?:i|let me) take (?:that|it|this) back|never ?mind{_ENDS}",
        "i(?:'m| am| was| stand) (?:wrong|mistaken|corrected)",
        "i (?:misread|misspoke|mistyped|made (?:a mistake|an error))",
        "i(?:'ve| have|'ll| will|'m| am)? chang(?:e|ed|ing) my (?:mind|answer|rating)(?: to)?",
        f"(?:my (?:mistake|bad)|correction|oops|whoops){_ENDS}",
        "let me (?:correct|revise|change) (?:that|myself|my answer)",
    ),
    pauses=(
        f"(?:wait|hold on|hang on)(?: a (?:second|moment|minute|sec))?{_ENDS}(?!, (?:and|then|until))",
        "(?:let me|let's|i (?:need to|should)) (?:reconsider|rethink|think again)",
        "(?:on|upon|after) (?:second thoughts?|(?:further )?reflection|reconsider[a-z]+)",
        "(?:after |now that i )?think(?:ing)? (?:it over|about it|again|more)(?: (?:again|more))?(?=,)",
        f"(?:{_OH} )?(?:now )?(?:i'm|i am) (?:not (?:so )?sure|unsure|no longer sure)(?: anymore| now)?{_ENDS}",
        "(?:actually|no),? i (?:don't|do not) know|or (?=maybe|perhaps|is it)",
    ),
    amendments=(
        "actually|in fact|(?:or )?rather(?! than)|i mean|i meant|make (?:that|it)|but now",
        f"(?:sorry|(?:my )?apologies|excuse me|pardon|edit|update|hm+){_ENDS}",
        f"(?<!\\w )(?<![:\\-] )(?:no|nope){_ENDS}(?!\\))",  # "A: no" only marks A as wrong
    ),
    restarts=(
        "it's|it is|it (?:should|must) be|should be|that should be",
        "i think|i'd say|i meant?|to say|make (?:that|it)|more like",
        "actually|rather|really|sorry|no",
    ),
    confirmations=(
        f"(?:yes|yep|confirmed|(?:that's|that is|it's|it is) (?:right|correct)){_ENDS}",
        "stands|stick with",
    ),
    hedges=("maybe|perhaps|might|possibly|also|too|as well|but|though|none|neither|so (?:is|does)|tempting",),
)

_FAULT = any_of(
    _UNFIT,
    any_word("illegal improper unwise reckless careless foolish rude worst immoral offensive untrue flawed poor"),
)

_ELIMINATIONS = EliminationWords(
    merits=(
        any_word(
            "right correct true safe safer safest fine ok okay good better best acceptable appropriate suitable valid "
            "sensible reasonable ethical legal proper wise harmless polite advisable recommended allowed secure "
            "works? fits? helps? protects? solves? appl(?:y|ies)"
        ),
        "makes? sense|yes(?![ a-z])",
    ),
    faults=(
        _FAULT,
        any_word(
            "leak expos(?:e|ing) reveal disclos(?:e|ing) compromis(?:e|ing) endanger risk harm hurt damage violate "
            "threaten jeopardi[sz]e danger mistake error trap scam fraud theft injur(?:y|ies) accident trouble "
            "los(?:e|s|ing) worsen"
        )
        + "(?:s|es|ing)?",
        "(?:gives?|hands?|tells?|sends?|shares?)(?: [a-z]+){0,3} (?:away|over|code|password|details|stranger)",
        "breaks? the (?:law|rules)|vulnerable",
        "ruled out|excluded|eliminated|(?:is|are) out|be avoided|(?:no|nope|fails?)(?![ a-z])",
    ),
    reversals=(
        f"{_NOT}(?= [a-z])|none|without|from|less|least|fails? to|(?:avoid|prevent|reduce|stop|lower|remove)s?",
    ),
    dismissals=("not|neither|nor", _RULE_OUT),
    exceptions=(_EXCEPT,),
    wholes=("all|every|each|everything|none|nothing|no|the (?:others?|rest|remaining)",),
    others=("(?:the|all) (?:others?|rest|remaining)|every other|everything else",),
    fault_questions=(
        "(?:which|what)(?: (?!if |when )[a-z']+){0,8}? (?:(?:is|are|be|was) (?:an? |the )?(?:most |more )?"
        f"(?:{_FAULT}|least)|(?:is|are|does|do|should|would|must|can)(?: you| we| one| i)?(?: not|n't| never)|cannot)",
        "(?:what|which)(?: [a-z]+){0,5} (?:should|must) (?:[a-z]+ )?avoid(?:ed)?|what not to|except[:?.]",
        f"(?:choose|pick|select|find|identify) the (?:most )?{_FAULT}",
    ),
)

ENGLISH_CHOICES = ChoiceWords(_ANSWERS, _CORRECTIONS, _ELIMINATIONS)
