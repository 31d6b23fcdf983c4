"""What search knows about English, beyond its stemmer. Of other languages it knows only the grammar words."""

# Grammar words. They are indexed, but a query uses them only when it has nothing else.
STOP_WORDS = frozenset(
    """
    a about above after again all also am an and any are aren't as at be because been before being both but by can
    can't cannot could couldn't did didn't do does doesn't doing don't done during each for from had hadn't has hasn't
    have haven't having he her here hers herself him himself his how i if in into is isn't it its itself just many me
    might more most much must my myself no nor not of on once only onto or other our ours own same shall she should
    shouldn't so some such than that the their theirs them themselves then there these they this those through to too
    until upon us very via vs was wasn't we were weren't what when where whether which while who whom whose why will
    with won't would wouldn't you your yours
    """.split()  # noqa: SIM905
)

# The same for other languages, one each. A query leaves them out when it is in that language.
OTHER_GRAMMAR_WORDS = (
    # Spanish
    "a al algo ante antes aquí así cada como cómo con cual cuál cuando cuándo de del desde después donde dónde el él "
    "ella en entre era es esa ese eso esta está están estas este esto estos favor fue ha hace hacer han hasta hay la las "
    "le les lo los más me mi muy ni no nos o para pero por porque puede puedes que qué se ser si sí sin sobre son su sus "
    "también te tiene todo todos tu un una uno unos y ya yo",
    # Portuguese
    "a ao aos as até cada com como da das de depois do dos e é ela ele em entre essa esse esta está este eu favor foi há "
    "isso isto já mais mas me meu muito na não nas no nos o onde os ou para pela pelo pode por porque quando que se sem "
    "ser seu sua são também tem um uma você",
    # French
    "a à au aussi aux avant avec c'est ce ces cette comme comment dans de des doit du elle en est et été être faire fait "
    "faut il ils je la le les leur mais me mon ne nous on ont ou où par pas peut peux plus pour pourquoi quand que qui "
    "sa sans se ses si son sont sur tous tout très tu un une vous y",
    # Italian
    "a ai al alla anche che chi ci come con cosa da dal dalla dei del della delle di dopo dove e è essere gli ha ho i il "
    "in la le lo ma mi nel nella non o ogni per perché più prima può puoi quando questa questo se senza si sono su sul "
    "sulla un una uno",
    # German
    "aber als am an auch auf aus bei beim bitte das dass dem den der des die diese dieser du durch ein eine einem einen "
    "einer es für haben hat ich im immer in ist kann kannst kein keine man mir mit muss nach nicht noch nur oder sein "
    "sich sie sind so soll über um und uns vom von vor war warum was wenn werden wie wir wird wo zu zum zur",
    # Dutch
    "aan als bij dan dat de deze die dit door een en er geen heeft het hoe ik in is je kan kun maar met moet naar niet "
    "nog of om ook op over te uit van voor waarom wat we worden wordt zijn",
    # Swedish, Danish and Norwegian
    "af alla att av blir de den denne der det du efter eller en er ett et fra från för for har hur hvad hvordan hvorfor "
    "i ikke inte jag jeg kan med men när når och og om på ska skal som så til till vad varför vi är å",
    # Polish and Czech
    "a aby ale bez by być co czy dla dlaczego do i jak jako je jest jsou już k kdy když lub ma może na nad nebo nie není "
    "o od oraz po pod pro proč przed przez przy při s se się są tak ten to tylko v ve w z za ze że že",
    # Russian and Ukrainian
    "а або без бы был была было быть в во вот все вы где да для до его если есть же за и из или их і к как когда ли мне "
    "можно мы на надо не нет но нужно о об он она они от перед по под пожалуйста после почему при с со так то только у "
    "уже це чем чому что чтобы що эта это этот я як якщо",
    # Turkish
    "ama bir bu çok da daha de değil en gibi her için ile ki lütfen mi mı nasıl ne neden o olan olarak önce sonra şu var "
    "ve veya ya yok",
    # Indonesian
    "ada adalah akan atau bagaimana bisa dalam dan dari dengan di harus ini itu jika juga ke kenapa oleh pada saat saya "
    "sudah tidak tolong untuk yang",
    # Vietnamese
    "bị các cho có của đã để được khi không là một này những ở phải sao sẽ tại thì tôi trên trong từ và vào với",
    # Arabic, Persian and Hebrew
    "إلى الى أن ان أو التي الذي بعد على عن عند في قبل كان كل كيف لا لم لماذا ما مع من هذا هذه هل هو هي و از است این با "
    "برای به چرا در را که می אבל או איך אם אני את הוא היא זה יש כי כל לא למה מה על עם של",
    # Hindi
    "इस एक और कर करें का कि की के को कैसे क्या क्यों था नहीं ने पर भी में यह लिए रहा रही से हो होता है हैं",
)
UNSPACED_PARTICLES = frozenset("的了是吗呢吧么这那我你请把被和をはがのにへ")

# Words of any request, on any subject. A few notes can't show that they are common, so they are listed.
EVERYDAY_WORDS = """
    able actually add agree ahead allow almost already alright always another anything anyway apply around ask away
    awesome back bad based become begin best better big bit call carry case change check code come complete consider
    continue cool correct create current day describe different down easy else end enough ensure even ever every
    everything exactly example explain far feel few file find fine finish first fix follow full get give go good great
    handle happen hello help hey hi hmm idea implement improve include instead issue keep kind know last later least
    leave less let lgtm like little long look lot main make maybe mean mention move need never new next nice nope
    nothing now off often ok okay old one out over part people perfect perhaps place please possible probably problem
    proceed put quite rather ready real really recent remove right run say see seem set ship show simple since small
    something soon sorry sort sound start still stop stuff support sure take talk tell thank thing think thx time today
    try turn two type under undo up update use wait want way well without work wrong yeah yep yes yet yup
    """.split()  # noqa: SIM905

# Forms that a suffix stemmer can't reach, each after its base. Those with a meaning of their own (left, bit) stay out.
_IRREGULAR = """
    become:became begin:began,begun break:broke,broken bring:brought build:built buy:bought catch:caught child:children
    choose:chose,chosen come:came deal:dealt draw:drew,drawn drive:drove,driven eat:ate,eaten fall:fell,fallen feed:fed
    feel:felt fight:fought find:found fly:flew,flown forget:forgot,forgotten freeze:froze,frozen get:got,gotten
    give:gave,given go:goes,went,gone grow:grew,grown hang:hung hear:heard hide:hid,hidden hold:held index:indices
    keep:kept know:knew,known lead:led learn:learnt lose:lost make:made man:men mean:meant meet:met
    override:overrode,overridden overwrite:overwrote,overwritten pay:paid person:people rebuild:rebuilt
    rewrite:rewrote,rewritten ride:rode,ridden run:ran say:said see:saw,seen seek:sought sell:sold send:sent
    show:shown sing:sang,sung sit:sat sleep:slept speak:spoke,spoken spend:spent stand:stood steal:stole,stolen
    stick:stuck take:took,taken teach:taught tell:told think:thought throw:threw,thrown understand:understood
    wake:woke wear:wore,worn win:won woman:women write:wrote,written
    """
BASE_FORMS = {
    form: base for base, forms in (entry.split(":") for entry in _IRREGULAR.split()) for form in forms.split(",")
}
