"""Languages other than English: their grammar words, which a query leaves out, and the words that make a rule."""

# ruff: noqa: RUF001 - these letters only look like Latin ones
GRAMMAR_WORDS = (
    # Spanish
    "a al algo ante antes aquí así cada como cómo con cual cuál cuando cuándo de del desde después donde dónde el "
    "él ella en entre era es esa ese eso esta está están estas este esto estos favor fue ha hace hacer han hasta "
    "hay la las le les lo los más me mi muy ni no nos o para pero por porque puede puedes que qué se ser si sí sin "
    "sobre son su sus también te tiene todo todos tu un una uno unos y ya yo",
    # Portuguese
    "a ao aos as até cada com como da das de depois do dos e é ela ele em entre essa esse esta está este eu favor "
    "foi há isso isto já mais mas me meu muito na não nas no nos o onde os ou para pela pelo pode por porque quando "
    "que se sem ser seu sua são também tem um uma você",
    # French
    "a à au aussi aux avant avec c'est ce ces cette comme comment dans de des doit du elle en est et été être faire "
    "fait faut il ils je la le les leur mais me mon ne nous on ont ou où par pas peut peux plus pour pourquoi quand "
    "que qui sa sans se ses si son sont sur tous tout très tu un une vous y",
    # Italian
    "a ai al alla anche che chi ci come con cosa da dal dalla dei del della delle di dopo dove e è essere gli ha ho "
    "i il in la le lo ma mi nel nella non o ogni per perché più prima può puoi quando questa questo se senza si "
    "sono su sul sulla un una uno",
    # German
    "aber als am an auch auf aus bei beim bitte das dass dem den der des die diese dieser du durch ein eine einem "
    "einen einer es für haben hat ich im immer in ist kann kannst kein keine man mir mit muss nach nicht noch nur "
    "oder sein sich sie sind so soll über um und uns vom von vor war warum was wenn werden wie wir wird wo zu zum "
    "zur",
    # Dutch
    "aan als bij dan dat de deze die dit door een en er geen heeft het hoe ik in is je kan kun maar met moet naar "
    "niet nog of om ook op over te uit van voor waarom wat we worden wordt zijn",
    # Swedish, Danish and Norwegian
    "af alla att av blir de den denne der det du efter eller en er ett et fra från för for har hur hvad hvordan "
    "hvorfor i ikke inte jag jeg kan med men när når och og om på ska skal som så til till vad varför vi är å",
    # Polish and Czech
    "a aby ale bez by być co czy dla dlaczego do i jak jako je jest jsou już k kdy když lub ma może na nad nebo nie "
    "není o od oraz po pod pro proč przed przez przy při s se się są tak ten to tylko v ve w z za ze że že",
    # Russian and Ukrainian
    "а або без бы был была было быть в во вот все вы где да для до его если есть же за и из или их і к как когда ли "
    "мне можно мы на надо не нет но нужно о об он она они от перед по под пожалуйста после почему при с со так то "
    "только у уже це чем чому что чтобы що эта это этот я як якщо",
    # Turkish
    "ama bir bu çok da daha de değil en gibi her için ile ki lütfen mi mı nasıl ne neden o olan olarak önce sonra "
    "şu var ve veya ya yok",
    # Indonesian
    "ada adalah akan atau bagaimana bisa dalam dan dari dengan di harus ini itu jika juga ke kenapa oleh pada saat "
    "saya sudah tidak tolong untuk yang",
    # Vietnamese
    "bị các cho có của đã để được khi không là một này những ở phải sao sẽ tại thì tôi trên trong từ và vào với",
    # Arabic, Persian and Hebrew
    "إلى الى أن ان أو التي الذي بعد على عن عند في قبل كان كل كيف لا لم لماذا ما مع من هذا هذه هل هو هي و از است این "
    "با برای به چرا در را که می אבל או איך אם אני את הוא היא זה יש כי כל לא למה מה על עם של",
    # Hindi
    "इस एक और कर करें का कि की के को कैसे क्या क्यों था नहीं ने पर भी में यह लिए रहा रही से हो होता है हैं",
)
# In the notation of `word_classes`, for the same languages. A word that is also an English one is left out.
NEGATING = (
    "nunca jamás não pas jamais non mai nicht kein keine keinen nie niemals niet geen nooit inte ikke aldrig aldri "
    "nigdy nikdy не нет никогда ніколи asla değil jangan tidak không đừng لا לא नहीं मत"
)
INSISTING = (
    "siempre nunca jamás sempre toujours jamais immer niemals altijd nooit alltid altid aldrig aldri zawsze nigdy vždy "
    "nikdy всегда никогда завжди ніколи daima asla selalu luôn دائما תמיד हमेशा"
)
# Where words have no spaces between them.
UNSPACED_NEGATING = (
    "不要",
    "不用",
    "不能",
    "不需要",
    "别",
    "禁止",
    "ないで",
    "不要です",
    "않",
    "지 마",
    "말고",
    "금지",
)
UNSPACED_INSISTING = ("总是", "一律", "必须", "永远", "始终", "以后", "必ず", "常に", "絶対", "항상", "절대", "반드시")
_PARTICLES = frozenset("的了是吗呢吧么这那我你请把被和をはがのにへ")


def is_unspaced_grammar(term: str) -> bool:
    """Whether a pair of characters has a particle, or is an ending: Japanese writes those in hiragana."""
    return not _PARTICLES.isdisjoint(term) or all("\u3040" <= char <= "\u309f" for char in term)
