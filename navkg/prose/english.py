"""What search knows about English, beyond its stemmer. Other languages are matched word for word."""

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
