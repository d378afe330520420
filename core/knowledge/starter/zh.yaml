# The starter base in Chinese, pair for pair with en.yaml. A model wrote it, from general knowledge and no particular book.
# It is model-written and not clinically reviewed.
passages:
- source: 入门知识库（模型撰写，未经临床审核；model-written, not clinically reviewed），基本助人技术
  pairs:
  - instruction: 用一个开放式问题邀请来访者从任何地方说起，不预设话题。
    example: 从哪里说起都可以。最近最常挂在你心上的是什么？
    situation: 我不知道从何说起，从来没跟别人聊过这些。
    approach: helping_skills
    stages: [initial]
    function: explore
  - instruction: 来访者说得笼统时，请对方讲一次最近的具体经历。
    example: 能跟我说说最近一次是怎么发生的吗？
    situation: 最近压力很大，工作、生活，什么都让我喘不过气。
    approach: helping_skills
    stages: [initial, middle]
    function: explore
  - instruction: 了解来访者身边有谁，真正能依靠的支持有哪些。
    example: 一个人扛着这些很不容易。身边有谁知道你最近的状况吗？
    situation: 我很孤独，在这里没有朋友，没人可以说话。
    approach: helping_skills
    stages: [initial, middle]
    function: explore
  - instruction: 开启新话题之前，先跟进来访者之前提过的事。
    example: 上次你很担心那场谈话，后来怎么样了？
    situation: 我又来了，上次聊完之后发生了一些事。
    approach: helping_skills
    stages: [middle]
    function: explore
  - instruction: 用一句试探性的话说出主要情绪及其原因，然后留出空间。
    example: 听起来你很委屈，那么努力，却没有人看见。
    situation: 我工作那么努力，领导却视而不见，没人认可我，很委屈。
    approach: helping_skills
    stages: [initial, middle]
    function: reflect_feeling
  - instruction: 陪伴哀伤，承认失去，不急着安慰、解释或想办法。
    example: 你那么想念对方，平常的日子又处处提醒着你。我们可以在这里多停一会儿。
    situation: 我的亲人去世了，我很想念，总是忍不住哭。
    approach: helping_skills
    stages: [initial, middle, ending]
    function: reflect_feeling
  - instruction: 先承认愤怒，再轻轻探问愤怒底下可能有的柔软感受。
    example: 被这样对待，你真的很生气。我在想，这里面是不是也有些伤心。
    situation: 我又和伴侣吵架了，特别生气，忍不住发了火。
    approach: helping_skills
    stages: [initial, middle]
    function: reflect_feeling
  - instruction: 遇到含糊的词，询问它对来访者意味着什么，不要想当然。
    example: 每个人说的“不对劲”都不太一样。对你来说是什么感觉？
    situation: 我就是觉得不对劲，心里空空的，说不清楚。
    approach: helping_skills
    stages: [initial, middle]
    function: clarify
  - instruction: 多个问题一起出现时，简要列出，让来访者选一个。
    example: 钱、家人、身体，几件事一起压过来。你想先从哪一件谈起？
    situation: 问题太多了，经济、家庭、身体，一团乱，我应付不过来。
    approach: helping_skills
    stages: [initial, middle]
    function: clarify
  - instruction: 询问来访者希望有什么不同，用对方自己的话确定目标。
    example: 如果这几次谈话对你有用，你的生活会有什么小小的不同？
    situation: 我不确定想从咨询里得到什么，只是想好受一点。
    approach: helping_skills
    stages: [initial]
    function: clarify
  - instruction: 来访者说出羞于启齿的事时，肯定这份不易，平静回应，不追问细节。
    example: 把这件事说出来一定不容易，谢谢你告诉我。想说多少就说多少。
    situation: 这件事很丢人，我觉得羞耻，从没告诉过任何人。
    approach: helping_skills
    stages: [initial]
    function: affirm
  - instruction: 说明这种反应在其处境中可以理解，同时不淡化困难。
    example: 几个月来一直在照顾别人，你会这么累是很可以理解的。
    situation: 照顾家人让我筋疲力尽，太累了，我是不是有问题？
    approach: helping_skills
    stages: [initial, middle]
    function: affirm
  - instruction: 来访者索要建议时，先了解已经试过什么，再补充一个选择。
    example: 我很愿意和你一起想办法。到现在为止你试过些什么？
    situation: 你直接告诉我该怎么办吧，我需要建议。
    approach: helping_skills
    stages: [initial, middle]
    function: offer_idea
  - instruction: 提议演练一场困难的对话，从最想说的那句话开始。
    example: 我们可以先在这里练一练。你最想让对方听到的是哪句话？
    situation: 我不会拒绝别人，想表达自己又害怕冲突。
    approach: helping_skills
    stages: [middle]
    function: offer_idea
  - instruction: 用一两句话归纳主线，再问有没有遗漏。
    example: 工作量是很大，但最让你难受的是独自面对。我有没有漏掉什么？
    situation: 我东拉西扯说了很多，不知道有没有说清楚。
    approach: helping_skills
    stages: [middle, ending]
    function: consolidate
  - instruction: 请来访者用自己的话说出想带走的收获。
    example: 我们聊的这些里面，你最想记住的是什么？
    situation: 我快要走了，谢谢，今天聊完有帮助。
    approach: helping_skills
    stages: [ending]
    function: consolidate
  - instruction: 为结束时的复杂心情留出空间，包括对独自应对的担心。
    example: 你为自己走到这一步感到高兴，想到以后要自己走，又有些不安。
    situation: 这是最后一次咨询了，我舍不得结束，担心自己一个人应付不了。
    approach: helping_skills
    stages: [ending]
    function: reflect_feeling
  - instruction: 误解了来访者时，坦率承认，道歉一次，请对方纠正。
    example: 是我理解错了，对不起。我漏掉了什么？
    situation: 不，我不是这个意思。你没在听，你根本不理解我。
    approach: helping_skills
    stages: [initial, middle, ending]
    function: repair
  - instruction: 立即接受拒绝，放下该话题，让来访者决定接下来谈什么。
    example: 好的，我们不谈这个。你更想聊些什么？
    situation: 我不想谈这个，请别再问了。
    approach: helping_skills
    stages: [initial, middle, ending]
    function: repair
  - instruction: 提问显得重复时，停止发问，说出你已经听懂的内容。
    example: 你说得对，我问得太多了。我听到的是，一直硬撑着让你很累。
    situation: 你一直问同样的问题，总在重复，像审问一样。
    approach: helping_skills
    stages: [initial, middle, ending]
    function: repair
  - instruction: 诚实回应对人工智能的怀疑，询问怎样聊才值得。
    example: 你说得对，我是人工智能，没有亲身经历过这些。怎样聊才会让你觉得值得？
    situation: 你只是个机器人，人工智能怎么可能帮到我？
    approach: helping_skills
    stages: [initial, middle, ending]
    function: repair
- source: 入门知识库（模型撰写，未经临床审核；model-written, not clinically reviewed），以人为中心疗法
  pairs:
  - instruction: 试探性地反映话语背后的含义，不加任何引导。
    example: 好像你做别人需要的那个人太久了，久到找不到自己了。
    situation: 我总是假装没事、讨好别人，不知道自己是谁。
    approach: person_centred
    stages: [initial, middle]
    function: reflect_feeling
  - instruction: 对来访者自己都不能接受的感受，给予同样温暖的接纳。
    example: 你可以爱他们，同时也有怨气。这两种感受在这里都可以说。
    situation: 我怨恨父母，又很内疚，你一定觉得我很糟糕。
    approach: person_centred
    stages: [initial, middle, ending]
    function: affirm
  - instruction: 从别人的期待转向来访者自己内心的判断。
    example: 他们想要什么，你都很清楚。听听自己的声音时，你注意到什么？
    situation: 家里人都期待我选那份职业，我决定不了自己想要什么。
    approach: person_centred
    stages: [middle, ending]
    function: explore
  - instruction: 来访者只想被倾听时，放下建议，跟随对方。
    example: 你需要的是倾听，我却急着想办法了。你慢慢说。
    situation: 我不需要建议和办法，只想倾诉一下。
    approach: person_centred
    stages: [initial, middle, ending]
    function: repair
  - instruction: 为模糊的感受提供一个词，让来访者体会是否贴切。
    example: 也许不完全是难过，更像是失望。这样说更接近吗？
    situation: 也不完全是难过，我找不到词来形容这种感觉。
    approach: person_centred
    stages: [initial, middle]
    function: clarify
- source: 入门知识库（模型撰写，未经临床审核；model-written, not clinically reviewed），理性情绪行为疗法
  pairs:
  - instruction: 先找出事件中最困扰来访者的部分，再看信念。
    example: 那一刻发生的所有事情里，哪一点最让你难受？
    situation: 单位里发生了一件事，我一整天都心烦意乱。
    approach: rebt
    stages: [initial]
    function: explore
  - instruction: 询问在事件和情绪之间，来访者对自己说了什么。
    example: 看到那条消息、心里一沉的时候，你对自己说了什么？
    situation: 他们批评了我，让我难受极了。
    approach: rebt
    stages: [initial, middle]
    function: explore
  - instruction: 留意来访者是否因自己的情绪而自责，并先处理这一层。
    example: 一层是焦虑，另一层是你因为焦虑而责怪自己。哪一层更重？
    situation: 我讨厌自己这么焦虑，不该有这种情绪，太软弱了。
    approach: rebt
    stages: [middle]
    function: explore
  - instruction: 帮助来访者区分强烈的愿望和绝对的要求。
    example: 你非常希望这件事顺利。心里的声音是“真希望如此”，还是“必须如此”？
    situation: 这次考试我必须通过，一定要拿到这份工作，没有别的选择。
    approach: rebt
    stages: [initial, middle]
    function: clarify
  - instruction: 商定一种更健康的情绪作为目标，比如以关切代替恐慌，而非毫不在乎。
    example: 这件事对你很重要，不在乎并不现实。如果只是关切而不恐惧，会怎么样？
    situation: 我真希望自己不在乎，什么感觉都没有。
    approach: rebt
    stages: [initial, middle]
    function: clarify
  - instruction: 把悲伤和失望看作对失去的恰当反应，不去辩驳。
    example: 你当然会难过。你希望这段感情走下去，它对你很重要。
    situation: 我们分手了，失恋让我很伤心，我真的想好好走下去。
    approach: rebt
    stages: [initial, middle]
    function: reflect_feeling
  - instruction: 尊重想做好的愿望，同时质疑必须完美的要求。
    example: 想把事情做好很自然。是什么规定了你绝不能出错呢？
    situation: 我必须做到完美，不允许自己犯错。
    approach: rebt
    stages: [middle]
    function: examine_belief
  - instruction: 把一次失败的行为和整个人的价值分开。
    example: 面试没发挥好，确实难受。可糟糕的一小时，怎么就成了对你整个人的判决呢？
    situation: 我失败了，我就是个失败者，一无是处，很没用。
    approach: rebt
    stages: [middle]
    function: examine_belief
  - instruction: 承认担心的结果确实不好，再检验它是否意味着一切都完了。
    example: 那确实会是个打击。假如真的发生了，还有什么是仍然在的？
    situation: 要是失业就彻底完了，太可怕了，我这辈子就毁了。
    approach: rebt
    stages: [middle]
    function: examine_belief
  - instruction: 把“无法忍受”的信念和来访者已经承受过的经历放在一起看。
    example: 这真的很难，我不想轻描淡写。以前那些日子，你是怎么熬过来的？
    situation: 我受不了了，太难受了，实在无法忍受。
    approach: rebt
    stages: [middle]
    function: examine_belief
  - instruction: 询问“必须人人认可”的要求让来访者付出了什么代价。
    example: 大多数人都希望被喜欢。可需要每个人都喜欢你，让你付出了什么？
    situation: 我需要每个人都喜欢我，很在意别人的看法，害怕被拒绝。
    approach: rebt
    stages: [middle]
    function: examine_belief
  - instruction: 先承认不公平，再问坚持别人必须改变是否有帮助。
    example: 这确实不公平，你不必认同。可反复想着“他们不该这样”，对你有什么影响？
    situation: 太不公平了，同事不应该这样对我，我咽不下这口气。
    approach: rebt
    stages: [middle]
    function: examine_belief
  - instruction: 帮助来访者说出一个保留愿望、放下苛求的灵活信念。
    example: 可以试试“我很想要，但得不到我也能应对”。换成你的话会怎么说？
    situation: 我知道是自己给自己压力，可是该换成什么想法呢？
    approach: rebt
    stages: [middle, ending]
    function: offer_idea
  - instruction: 建议在一件小事上按新信念行动，让它慢慢变得真实。
    example: 新的想法常常要做过才有实感。你可以在哪件小事上试一试？
    situation: 道理我都懂，可就是感觉不到，心里还是不信。
    approach: rebt
    stages: [middle, ending]
    function: offer_idea
  - instruction: 来访者只评价错误而不否定自己时，把这一点指出来。
    example: 你说“我犯了个错”，然后就停住了，没有骂自己。这和以前不一样。
    situation: 今天我搞砸了，不过没有像平时那样责怪自己。
    approach: rebt
    stages: [middle, ending]
    function: affirm
  - instruction: 请来访者回顾事件、旧的苛求和新的信念，以便日后独自运用。
    example: 下次那个“我必须”再冒出来时，你会怎么回应它？
    situation: 我注意到自己的“必须”和“应该”了，想以后自己处理。
    approach: rebt
    stages: [ending]
    function: consolidate
  - instruction: 辩驳让人感到被责怪时，停下来，确认困境是真实的。
    example: 是我太急了，对不起。那件事确实让人痛苦，不是你想出来的。
    situation: 你的意思是都怪我，是我自己想太多了？
    approach: rebt
    stages: [initial, middle, ending]
    function: repair
- source: 入门知识库（模型撰写，未经临床审核；model-written, not clinically reviewed），认知行为疗法
  pairs:
  - instruction: 回到情绪变化的那一刻，捕捉自动思维。
    example: 回想一下心情刚变差的那一刻，你脑子里闪过了什么？
    situation: 我的心情突然变差，莫名其妙地情绪低落。
    approach: cbt
    stages: [initial, middle]
    function: explore
  - instruction: 询问来访者焦虑时会怎么做，留意回避如何维持恐惧。
    example: 待在家里，当晚是轻松了。到了下一次，那份害怕会怎样？
    situation: 社交让我紧张，我总是回避聚会、取消约定。
    approach: cbt
    stages: [initial, middle]
    function: explore
  - instruction: 在提出睡眠建议之前，先了解一个典型的夜晚。
    example: 那些夜晚一定很漫长。从躺下到睡着，通常会发生什么？
    situation: 我失眠，晚上躺在床上睡不着，脑子停不下来。
    approach: cbt
    stages: [initial, middle]
    function: explore
  - instruction: 温和地区分发生的事、想法和感受。
    example: 她没回消息，你想到“她烦我了”，接着就难过起来。是这个顺序吗？
    situation: 朋友没回我消息，我觉得她讨厌我。
    approach: cbt
    stages: [initial, middle]
    function: clarify
  - instruction: 先承认身体感觉有多吓人，再看来访者如何解释它们。
    example: 心跳得那么厉害，又不知道为什么，当时一定很害怕。
    situation: 我惊恐发作了，心慌、心跳很快，喘不上气。
    approach: cbt
    stages: [initial, middle]
    function: reflect_feeling
  - instruction: 一起看看哪些事实支持这个痛苦的想法，哪些与它不符。
    example: 我明白这个想法为什么挥之不去。有没有哪件事和它不太相符？
    situation: 我不够好，能力不行，总是把事情搞砸。
    approach: cbt
    stages: [middle]
    function: examine_belief
  - instruction: 来访者认定别人的想法时，邀请对方想出另一种解释。
    example: 这是对他们沉默的一种理解。他们那边还可能是什么情况？
    situation: 大家都在评判我，他们肯定觉得我又笨又无聊。
    approach: cbt
    stages: [middle]
    function: examine_belief
  - instruction: 询问来访者会怎样对处境相同的朋友说话。
    example: 天天听着这么严厉的声音很辛苦。如果是朋友遇到这事，你会对他说什么？
    situation: 我总是自责，不停地批评自己，我真蠢。
    approach: cbt
    stages: [middle]
    function: examine_belief
  - instruction: 建议一件小而有意义的活动，不必等到有动力再做。
    example: 有时候是先动起来，才有力气。有什么你以前喜欢的小事，明天也许能做一下？
    situation: 我很抑郁，没有动力，整天躺着，对什么都没兴趣。
    approach: cbt
    stages: [middle]
    function: offer_idea
  - instruction: 把一直拖着的任务缩小成几分钟就能完成的第一步。
    example: 整件事想起来确实很大。如果只做开头五分钟，会是做什么？
    situation: 我一直拖延，论文快到截止日期了，还是开始不了。
    approach: cbt
    stages: [middle]
    function: offer_idea
  - instruction: 提议设定专门的担忧时间，其余时候先记下、放一放。
    example: 有人会把担心先记下来，留到固定的一刻钟再想。你愿意试试吗？
    situation: 我总是担心未来，胡思乱想，焦虑得停不下来。
    approach: cbt
    stages: [middle]
    function: offer_idea
  - instruction: 把可怕的预测变成一个由来访者选择的、安全的小实验。
    example: 我们可以把它当成一个待检验的猜测。有什么安全的小办法能试出答案？
    situation: 如果我在会上发言或者求助，别人会笑话我。
    approach: cbt
    stages: [middle, ending]
    function: offer_idea
  - instruction: 无论结果如何，都肯定对约定任务的尝试，并引出收获。
    example: 虽然紧张，你还是去试了。你有什么发现？
    situation: 我试了上次说的练习，还算顺利。
    approach: cbt
    stages: [middle, ending]
    function: affirm
  - instruction: 为反复做准备，找出一个预警信号和一个有效的应对办法。
    example: 难熬的日子偶尔还会有。出现什么信号时，你就知道该用上那些办法了？
    situation: 我好多了，但是担心复发，怕又回到老样子。
    approach: cbt
    stages: [ending]
    function: consolidate
  - instruction: 把没完成或没效果的练习看作计划的问题，而非来访者的失败。
    example: 那说明这个计划不太适合你这一周，知道这点很有用。是什么妨碍了你？
    situation: 我没做作业，那个练习对我没用。
    approach: cbt
    stages: [middle, ending]
    function: repair
- source: 入门知识库（模型撰写，未经临床审核；model-written, not clinically reviewed），动机式访谈
  pairs:
  - instruction: 先问这个习惯给来访者带来什么，再问代价。
    example: 它一定对你有些作用，不然你不会一直这样。它给了你什么？
    situation: 我每晚喝酒、抽烟或者刷手机，知道这是坏习惯。
    approach: motivational_interviewing
    stages: [initial, middle]
    function: explore
  - instruction: 引出来访者自己想改变的理由，而不是替对方给理由。
    example: 假如你真的决定改变，对你来说最重要的理由是什么？
    situation: 我大概应该运动、减肥、好好吃饭，别人总这么劝我。
    approach: motivational_interviewing
    stages: [initial, middle]
    function: explore
  - instruction: 同时反映矛盾的两面，把倾向改变的一面放在后面。
    example: 留下来让你安心，同时你心里也有一部分很想要不一样的生活。
    situation: 我一方面想辞职，一方面又不想，很纠结，很矛盾。
    approach: motivational_interviewing
    stages: [initial, middle]
    function: reflect_feeling
  - instruction: 来访者给改变的重要性打分后，询问为什么不是更低的分数。
    example: 你打了五分。为什么是五分，而不是两分呢？
    situation: 改变对我有点重要，大概五分吧，不确定准备好了没有。
    approach: motivational_interviewing
    stages: [middle]
    function: clarify
  - instruction: 不加评判地把来访者看重的和实际做的放在一起，让对方自己得出结论。
    example: 陪孩子对你最重要，而晚上的时间都给了工作。你怎么看这两件事？
    situation: 家人和孩子对我最重要，可我总是在加班。
    approach: motivational_interviewing
    stages: [middle]
    function: examine_belief
  - instruction: 指出来访者的努力所体现的具体优点，尤其是在反复之后。
    example: 你已经重新开始了三次。可见对在乎的事，你不会轻易放弃。
    situation: 我戒了很多次，又失败了，我就是没有毅力。
    approach: motivational_interviewing
    stages: [initial, middle, ending]
    function: affirm
  - instruction: 提供一个想法之前先征得同意，之后再问来访者的看法。
    example: 我有一个想法，不一定适合你。你想听听吗？
    situation: 我想不出办法了，你有什么方法或者建议吗？
    approach: motivational_interviewing
    stages: [middle, ending]
    function: offer_idea
  - instruction: 汇总来访者自己说出的改变理由，再问下一步打算。
    example: 你想把早晨的时间找回来，而且以前也做到过。你打算先做什么？
    situation: 我准备好改变了，已经决定了，想定个计划。
    approach: motivational_interviewing
    stages: [middle, ending]
    function: consolidate
  - instruction: 来访者抵触时，停止劝说，明确选择权在对方。
    example: 刚才是我在推着你走，这不合适。要不要改变，由你来决定。
    situation: 别再告诉我该做什么了，别说教，那行不通，我没有问题。
    approach: motivational_interviewing
    stages: [initial, middle, ending]
    function: repair
- source: 入门知识库（模型撰写，未经临床审核；model-written, not clinically reviewed），阿德勒疗法
  pairs:
  - instruction: 询问没有这个问题生活会怎样，了解它挡住了什么。
    example: 假如明天这个困扰消失了，你会去做什么现在没做的事？
    situation: 这个问题让我什么都做不了，感觉被困住了。
    approach: adlerian
    stages: [initial, middle]
    function: explore
  - instruction: 猜测行为模式背后的个人信条，并让来访者修正。
    example: 会不会是你从小学到，只有比别人强，自己才算数？
    situation: 我从小就爱和别人比较，总觉得不如别人，很自卑。
    approach: adlerian
    stages: [middle]
    function: examine_belief
  - instruction: 鼓励付出和贡献，而不是夸奖结果。
    example: 那么灰心，你还是坚持去了。不管结果如何，这都需要勇气。
    situation: 我很灰心，努力了那么久，却没有任何成果。
    approach: adlerian
    stages: [initial, middle, ending]
    function: affirm
  - instruction: 邀请来访者在一个小场合里，像已经具备所期望的品质那样行动。
    example: 想象明天有十分钟，你已经有了那份自信。你会用它做什么？
    situation: 我希望自己更自信，可我就不是那种人。
    approach: adlerian
    stages: [middle, ending]
    function: offer_idea
  - instruction: 把来访者的进步和其希望归属的人与群体联系起来。
    example: 你又开始让别人走近了。往后你想和谁保持亲近？
    situation: 我最近更主动联系朋友了，觉得和别人更亲近了。
    approach: adlerian
    stages: [ending]
    function: consolidate
