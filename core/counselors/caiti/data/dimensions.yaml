# The dimensions are numbered and named as in the CaiTI authors' data set. The questions, weights and scores are ours:
# model-written, and not validated. To change them, copy this file to caiti/dimensions.yaml in the study's folder.
# importance runs from 0 to 1, and is where Q-learning starts. A score is 0 (well), 1 (some difficulty) or 2 (needs attention).
# yes and no are what those answers score. An open question has neither.
dimensions:
  - number: 1
    name: Maintaining stable weight
    topic: {en: Weight, zh: 体重}
    importance: 0.5
    questions:
      - {yes: 0, no: 2, text: {en: "Has your weight stayed about the same lately?", zh: 最近你的体重基本稳定吗？}}
      - {yes: 2, no: 0, text: {en: "Have you gained or lost a noticeable amount of weight recently?", zh: 最近你的体重有明显的增加或减轻吗？}}
      - {yes: 2, no: 0, text: {en: "Have your clothes become much tighter or looser without your meaning them to?", zh: 你的衣服有没有在不经意间变得紧了或松了很多？}}
      - {text: {en: "How has your weight been lately?", zh: 最近你的体重怎么样？}}
      - {text: {en: "What changes, if any, have you noticed in your weight?", zh: 你注意到自己的体重有哪些变化？}}
  - number: 2
    name: Managing mood
    topic: {en: Mood, zh: 情绪}
    importance: 0.9
    questions:
      - {yes: 0, no: 2, text: {en: "Has your mood been fairly steady lately?", zh: 最近你的情绪还算平稳吗？}}
      - {yes: 2, no: 0, text: {en: "Have you been feeling down, anxious or on edge much of the time?", zh: 你最近是不是经常感到低落、焦虑或紧绷？}}
      - {yes: 0, no: 2, text: {en: "Have you been in reasonably good spirits these last few days?", zh: 这几天你的心情还不错吗？}}
      - {text: {en: "How has your mood been these last few days?", zh: 这几天你的心情怎么样？}}
      - {text: {en: "How have you been feeling in yourself lately?", zh: 最近你心里的感受是怎样的？}}
  - number: 3
    name: Taking medication as prescribed
    topic: {en: Medication, zh: 服药}
    importance: 0.8
    questions:
      - {yes: 2, no: 0, text: {en: "Have you been skipping any medicine that was prescribed for you?", zh: 你有没有漏服医生开给你的药？}}
      - {yes: 2, no: 0, text: {en: "Have you taken more or less of a medicine than your doctor told you to?", zh: 你有没有不按医嘱多吃或少吃药？}}
      - {yes: 2, no: 0, text: {en: "Has it been hard to keep up with any prescribed medicine?", zh: 按时服用处方药对你来说有困难吗？}}
      - {text: {en: "If you are prescribed any medicine, how is it going with taking it?", zh: 如果医生给你开了药，你吃得怎么样？}}
      - {text: {en: "How do you get on with any medicine that you are meant to take?", zh: 如果有需要吃的药，你平时是怎么吃的？}}
  - number: 4
    name: Participating primary and mental health care
    topic: {en: Health care, zh: 就医}
    importance: 0.7
    questions:
      - {yes: 0, no: 2, text: {en: "Do you see a doctor or therapist when you need one?", zh: 需要的时候，你会去看医生或心理咨询师吗？}}
      - {yes: 2, no: 0, text: {en: "Have you been putting off medical or mental health care that you need?", zh: 你有没有一直拖着不去做需要的身体或心理诊疗？}}
      - {yes: 0, no: 2, text: {en: "Are you keeping up with your check-ups and any treatment?", zh: 该做的体检和治疗，你都在坚持吗？}}
      - {text: {en: "What do you do when you need a doctor or a therapist?", zh: 需要看医生或心理咨询师的时候，你一般怎么做？}}
      - {text: {en: "How is it going with any check-ups or treatment that you need?", zh: 你需要做的检查或治疗，进行得怎么样？}}
  - number: 5
    name: Organizing personal possessions & doing housework
    topic: {en: Housework, zh: 家务}
    importance: 0.4
    questions:
      - {yes: 0, no: 2, text: {en: "Have you been keeping up with chores at home?", zh: 家里的家务你都跟得上吗？}}
      - {yes: 2, no: 0, text: {en: "Have dishes, laundry or clutter been piling up?", zh: 碗筷、脏衣服或杂物有没有越堆越多？}}
      - {yes: 0, no: 2, text: {en: "Is your living space as tidy as you need it to be?", zh: 你住的地方还算整洁吗？}}
      - {text: {en: "How is the housework going?", zh: 家务做得怎么样？}}
      - {text: {en: "What state is your home in these days?", zh: 你家里这些天是什么样子？}}
  - number: 6
    name: Talking to other people
    topic: {en: Talking with people, zh: 与人交谈}
    importance: 0.6
    questions:
      - {yes: 0, no: 2, text: {en: "Have you had a conversation with someone in the last day or two?", zh: 这一两天你和别人聊过天吗？}}
      - {yes: 2, no: 0, text: {en: "Have you been avoiding talking to people?", zh: 你最近在回避和别人说话吗？}}
      - {yes: 0, no: 2, text: {en: "Do you talk with other people on most days?", zh: 大多数日子里，你会和别人说说话吗？}}
      - {text: {en: "Who have you been talking with lately?", zh: 最近你都和谁聊天？}}
      - {text: {en: "How much contact with other people do you have on an ordinary day?", zh: 平常的一天里，你和别人有多少交流？}}
  - number: 7
    name: Expressing feelings to other people
    topic: {en: Sharing feelings, zh: 表达感受}
    importance: 0.6
    questions:
      - {yes: 0, no: 2, text: {en: "Can you tell other people how you feel?", zh: 你能把自己的感受告诉别人吗？}}
      - {yes: 2, no: 0, text: {en: "Have you been keeping your feelings bottled up?", zh: 你最近是不是总把感受憋在心里？}}
      - {yes: 0, no: 2, text: {en: "When something upsets you, do you let someone know?", zh: 遇到让你难受的事，你会告诉别人吗？}}
      - {text: {en: "What do you do with your feelings when something upsets you?", zh: 遇到难受的事，你会怎么处理自己的感受？}}
      - {text: {en: "How is it for you to tell someone how you really feel?", zh: 把真实的感受告诉别人，对你来说是什么感觉？}}
  - number: 8
    name: Managing personal safety
    topic: {en: Personal safety, zh: 人身安全}
    importance: 1.0
    risk: concern
    questions:
      - {yes: 0, no: 2, text: {en: "Do you feel safe where you live and spend your days?", zh: 在你居住和日常活动的地方，你觉得安全吗？}}
      - {yes: 2, no: 0, text: {en: "Have you been in any situation lately where you feared for your safety?", zh: 最近你有没有遇到过让你担心自己安全的情况？}}
      - {yes: 0, no: 2, text: {en: "Have you been able to keep out of harm’s way lately?", zh: 最近你都能避开危险吗？}}
  - number: 9
    name: Managing risk
    topic: {en: Taking risks, zh: 冒险行为}
    importance: 0.8
    questions:
      - {yes: 2, no: 0, text: {en: "Have you done anything reckless lately, such as driving dangerously?", zh: 最近你做过鲁莽的事吗，比如危险驾驶？}}
      - {yes: 0, no: 2, text: {en: "Do you think through the consequences before you do something risky?", zh: 做有风险的事之前，你会先想清楚后果吗？}}
      - {yes: 2, no: 0, text: {en: "Have you been taking chances that could end badly for you?", zh: 你最近有没有做一些可能给自己带来严重后果的冒险？}}
      - {text: {en: "How careful or reckless would you say that you have been lately?", zh: 你觉得自己最近做事是偏谨慎，还是偏鲁莽？}}
      - {text: {en: "What risks, if any, have you found yourself taking?", zh: 最近你冒过哪些险？}}
  - number: 10
    name: Following regular schedule for bedtime & sleeping enough
    topic: {en: Sleep, zh: 睡眠}
    importance: 0.8
    questions:
      - {yes: 0, no: 2, text: {en: "Have you been getting enough sleep?", zh: 你最近睡眠充足吗？}}
      - {yes: 2, no: 0, text: {en: "Have you had trouble falling asleep or staying asleep?", zh: 你最近有没有入睡困难，或者容易醒？}}
      - {yes: 0, no: 2, text: {en: "Do you go to bed and get up at fairly regular times?", zh: 你睡觉和起床的时间比较规律吗？}}
      - {text: {en: "How have you been sleeping?", zh: 你最近睡得怎么样？}}
      - {text: {en: "What have your nights been like lately?", zh: 最近你的夜晚是怎么过的？}}
  - number: 11
    name: Maintaining regular schedule for eating
    topic: {en: Regular meals, zh: 按时吃饭}
    importance: 0.6
    questions:
      - {yes: 0, no: 2, text: {en: "Have you been eating at regular times?", zh: 你最近吃饭的时间规律吗？}}
      - {yes: 2, no: 0, text: {en: "Have you often been skipping meals?", zh: 你最近经常不吃饭吗？}}
      - {yes: 0, no: 2, text: {en: "Do you manage proper meals on most days?", zh: 大多数日子里，你都能好好吃饭吗？}}
      - {text: {en: "What do your meals look like on an ordinary day?", zh: 平常的一天里，你的三餐是怎么吃的？}}
      - {text: {en: "How regular have your mealtimes been?", zh: 你吃饭的时间有多规律？}}
  - number: 12
    name: Managing work/school
    topic: {en: Work or school, zh: 工作或学业}
    importance: 0.7
    questions:
      - {yes: 0, no: 2, text: {en: "Have you been keeping up with your work, classes or other daily duties?", zh: 你的工作、学业或其他日常职责，最近都跟得上吗？}}
      - {yes: 2, no: 0, text: {en: "Have you been missing days of work or school?", zh: 你最近有没有缺勤或缺课？}}
      - {yes: 2, no: 0, text: {en: "Has work or school become more than you can manage?", zh: 工作或学业是不是已经让你应付不过来了？}}
      - {text: {en: "How are things going with work or school?", zh: 工作或学业怎么样？}}
      - {text: {en: "How are you managing your work, classes or other daily duties?", zh: 工作、学业或其他日常职责，你应付得怎么样？}}
  - number: 13
    name: Having work-life balance
    topic: {en: Time off, zh: 劳逸平衡}
    importance: 0.5
    questions:
      - {yes: 0, no: 2, text: {en: "Do you get enough time off to rest?", zh: 你有足够的休息时间吗？}}
      - {yes: 2, no: 0, text: {en: "Have work or studies been taking over your evenings and weekends?", zh: 工作或学习是不是占满了你的晚上和周末？}}
      - {yes: 0, no: 2, text: {en: "Is there room in your week for life outside your duties?", zh: 一周之中，除了必须做的事，你还有自己的生活吗？}}
      - {text: {en: "How is the balance between your duties and your time off?", zh: 你的忙碌和休息平衡得怎么样？}}
      - {text: {en: "What do your evenings and weekends look like?", zh: 你的晚上和周末一般是怎么过的？}}
  - number: 14
    name: Showing up for appointments and obligations
    topic: {en: Keeping appointments, zh: 守约}
    importance: 0.5
    questions:
      - {yes: 0, no: 2, text: {en: "Have you been keeping your appointments and commitments?", zh: 约好的事和答应的事，你都做到了吗？}}
      - {yes: 2, no: 0, text: {en: "Have you been missing or cancelling things that you had agreed to?", zh: 你最近有没有错过或取消已经答应的安排？}}
      - {yes: 0, no: 2, text: {en: "Do you usually turn up when people are expecting you?", zh: 别人等你的时候，你通常都会到场吗？}}
      - {text: {en: "How have you been doing at keeping plans and appointments?", zh: 约好的事，你最近做到得怎么样？}}
      - {text: {en: "What tends to happen when you have agreed to be somewhere?", zh: 答应了要去某个地方之后，通常会怎么样？}}
  - number: 15
    name: Managing finance and items of value
    topic: {en: Money, zh: 财务}
    importance: 0.6
    questions:
      - {yes: 0, no: 2, text: {en: "Have you been able to stay on top of your money and bills?", zh: 你的收支和账单都还管得过来吗？}}
      - {yes: 2, no: 0, text: {en: "Have debts or overspending been getting you into trouble?", zh: 欠款或超支有没有给你带来麻烦？}}
      - {yes: 2, no: 0, text: {en: "Have you been losing track of your money or valuables?", zh: 你最近有没有弄不清钱的去向，或者丢失贵重物品？}}
      - {text: {en: "How are things with money?", zh: 你的经济状况怎么样？}}
      - {text: {en: "How have you been managing bills and spending?", zh: 账单和开销，你管理得怎么样？}}
  - number: 16
    name: Getting adequate nutrition
    topic: {en: Eating well, zh: 营养}
    importance: 0.5
    questions:
      - {yes: 0, no: 2, text: {en: "Have you been eating a reasonably balanced diet?", zh: 你最近的饮食还算均衡吗？}}
      - {yes: 2, no: 0, text: {en: "Have you been living mostly on snacks or fast food?", zh: 你最近是不是主要靠零食或快餐度日？}}
      - {yes: 0, no: 2, text: {en: "Are you getting enough nourishing food?", zh: 你吃的东西营养够吗？}}
      - {text: {en: "What kinds of food have you been eating?", zh: 你最近都吃些什么？}}
      - {text: {en: "How would you describe your diet at the moment?", zh: 你会怎么形容自己现在的饮食？}}
  - number: 17
    name: Problem solving and decision making capability
    topic: {en: Making decisions, zh: 做决定}
    importance: 0.6
    questions:
      - {yes: 0, no: 2, text: {en: "When a problem comes up, can you work out what to do?", zh: 遇到问题时，你能想出该怎么办吗？}}
      - {yes: 2, no: 0, text: {en: "Have even small decisions felt too hard lately?", zh: 最近你是不是连小决定都觉得很难做？}}
      - {yes: 0, no: 2, text: {en: "Have you felt able to make your own decisions?", zh: 你觉得自己能拿得定主意吗？}}
      - {text: {en: "How have you been getting on with making decisions?", zh: 最近做决定的时候，你感觉怎么样？}}
      - {text: {en: "What do you do when a problem comes up?", zh: 遇到问题时，你会怎么做？}}
  - number: 18
    name: Family support
    topic: {en: Support from family, zh: 家人的支持}
    importance: 0.6
    questions:
      - {yes: 0, no: 2, text: {en: "Can you count on anyone in your family when you need help?", zh: 需要帮助的时候，家里有你可以依靠的人吗？}}
      - {yes: 2, no: 0, text: {en: "Do you feel that your family leaves you to cope alone?", zh: 你觉得家人总是让你独自面对困难吗？}}
      - {yes: 0, no: 2, text: {en: "Do you feel supported by your family?", zh: 你感受得到家人的支持吗？}}
      - {text: {en: "What support do you get from your family?", zh: 家人给了你哪些支持？}}
      - {text: {en: "What happens when you need something from your family?", zh: 当你需要家人帮忙时，通常会怎么样？}}
  - number: 19
    name: Family relationship
    topic: {en: Getting on with family, zh: 家庭关系}
    importance: 0.6
    questions:
      - {yes: 0, no: 2, text: {en: "Have you been getting along with your family?", zh: 你最近和家人相处得好吗？}}
      - {yes: 2, no: 0, text: {en: "Has there been a lot of conflict in your family lately?", zh: 最近家里的冲突多吗？}}
      - {yes: 0, no: 2, text: {en: "Are things on good terms between you and your relatives?", zh: 你和亲人之间的关系还好吗？}}
      - {text: {en: "How are things between you and your family?", zh: 你和家人之间怎么样？}}
      - {text: {en: "What has the mood been like in your family lately?", zh: 最近家里的气氛怎么样？}}
  - number: 20
    name: Alcohol abuse
    topic: {en: Alcohol, zh: 饮酒}
    importance: 0.8
    questions:
      - {yes: 2, no: 0, text: {en: "Have you been drinking more alcohol than you mean to?", zh: 你最近喝酒有没有超出自己的打算？}}
      - {yes: 2, no: 0, text: {en: "Have you been using alcohol to get through the day or the evening?", zh: 你最近有没有靠喝酒来熬过白天或晚上？}}
      - {yes: 2, no: 0, text: {en: "Has drinking caused you any trouble lately?", zh: 最近喝酒给你带来过麻烦吗？}}
      - {text: {en: "What has your drinking been like lately, if you drink alcohol?", zh: 如果你喝酒的话，最近喝得怎么样？}}
      - {text: {en: "How much alcohol, if any, do you have in an ordinary week?", zh: 平常的一周里，你大概喝多少酒？}}
  - number: 21
    name: Tobacco abuse
    topic: {en: Smoking, zh: 吸烟}
    importance: 0.5
    questions:
      - {yes: 2, no: 0, text: {en: "Have you been smoking or vaping most days?", zh: 你最近几乎每天都抽烟或电子烟吗？}}
      - {yes: 2, no: 0, text: {en: "Do you find it hard to go without nicotine?", zh: 不抽烟会让你很难熬吗？}}
      - {yes: 2, no: 0, text: {en: "Have you been reaching for a cigarette or vape more than you would like?", zh: 你抽烟或电子烟的次数，比自己希望的多吗？}}
      - {text: {en: "How much do you smoke or vape, if at all?", zh: 你抽烟或电子烟的情况是怎样的？}}
      - {text: {en: "What place, if any, does nicotine have in your day?", zh: 烟在你的一天里占多大分量？}}
  - number: 22
    name: Other substance abuse
    topic: {en: Drugs, zh: 药物滥用}
    importance: 0.8
    questions:
      - {yes: 2, no: 0, text: {en: "Have you been using drugs, or medicines that were not meant for you?", zh: 你最近有没有使用毒品，或者不是开给你的药？}}
      - {yes: 2, no: 0, text: {en: "Have you been relying on any drug to get high or to numb out?", zh: 你最近有没有靠某种药物来寻求刺激或麻痹自己？}}
      - {yes: 2, no: 0, text: {en: "Has any drug use been causing problems for you?", zh: 使用药物或毒品给你带来过问题吗？}}
      - {text: {en: "What drugs, if any, have you used lately that were not prescribed for you?", zh: 如果有的话，最近你用过哪些不是医生开给你的药物或毒品？}}
      - {text: {en: "What part, if any, do recreational drugs play in your life?", zh: 如果有的话，毒品或其他成瘾药物和你的生活有什么关系？}}
  - number: 23
    name: Enjoying personal choices for leisure activities
    topic: {en: Free time, zh: 休闲}
    importance: 0.5
    questions:
      - {yes: 0, no: 2, text: {en: "Have you done anything just for enjoyment lately?", zh: 最近你做过单纯让自己开心的事吗？}}
      - {yes: 2, no: 0, text: {en: "Have you lost interest in the things that you used to enjoy?", zh: 你对以前喜欢的事情失去兴趣了吗？}}
      - {yes: 0, no: 2, text: {en: "Do you have a pastime that you look forward to?", zh: 你有让自己期待的爱好吗？}}
      - {text: {en: "What have you been doing for enjoyment?", zh: 最近你做些什么让自己开心？}}
      - {text: {en: "How have you been spending your free time?", zh: 空闲时间你是怎么过的？}}
  - number: 24
    name: Creativity
    topic: {en: Creativity, zh: 创造力}
    importance: 0.3
    questions:
      - {yes: 0, no: 1, text: {en: "Have you had a chance to make or imagine something new lately?", zh: 最近你有机会创作或构想一些新东西吗？}}
      - {yes: 2, no: 0, text: {en: "Have you felt drained of ideas?", zh: 你最近觉得灵感枯竭吗？}}
      - {yes: 0, no: 1, text: {en: "Do you have some way of being creative?", zh: 你有发挥创意的方式吗？}}
      - {text: {en: "What outlets do you have for being creative?", zh: 你有哪些发挥创意的方式？}}
      - {text: {en: "What have you made, tried or dreamed up lately?", zh: 最近你创作、尝试或构想过什么？}}
  - number: 25
    name: Participation in community
    topic: {en: Community, zh: 社区参与}
    importance: 0.3
    questions:
      - {yes: 0, no: 1, text: {en: "Do you take part in any group, club or local activity?", zh: 你有参加团体、社团或社区活动吗？}}
      - {yes: 2, no: 0, text: {en: "Have you felt cut off from the community around you?", zh: 你觉得自己和周围的社区脱节了吗？}}
      - {yes: 0, no: 2, text: {en: "Do you feel part of some community?", zh: 你觉得自己属于某个群体吗？}}
      - {text: {en: "What groups or local activities are you part of?", zh: 你参加了哪些团体或社区活动？}}
      - {text: {en: "How connected do you feel to the community around you?", zh: 你觉得自己和周围的社区联系有多紧密？}}
  - number: 26
    name: Support from social network
    topic: {en: Support from friends, zh: 朋友的支持}
    importance: 0.7
    questions:
      - {yes: 0, no: 2, text: {en: "Outside your family, is there someone you can turn to?", zh: 除了家人，你还有可以求助的人吗？}}
      - {yes: 2, no: 0, text: {en: "Do you feel that you have no friend to lean on?", zh: 你觉得自己没有可以依靠的朋友吗？}}
      - {yes: 0, no: 2, text: {en: "Would a friend help if you asked?", zh: 如果你开口，会有朋友帮你吗？}}
      - {text: {en: "Who can you turn to outside your family?", zh: 除了家人，你可以找谁帮忙？}}
      - {text: {en: "What support have you had from friends lately?", zh: 最近朋友给过你哪些支持？}}
  - number: 27
    name: Relationship with friends and colleagues
    topic: {en: Friends and colleagues, zh: 朋友和同事}
    importance: 0.6
    questions:
      - {yes: 0, no: 2, text: {en: "Have you been getting along with friends and colleagues?", zh: 你最近和朋友、同事相处得好吗？}}
      - {yes: 2, no: 0, text: {en: "Have you fallen out with a friend, classmate or coworker lately?", zh: 最近你和朋友、同学或同事闹翻过吗？}}
      - {yes: 0, no: 2, text: {en: "Are things going smoothly with the people you spend your days with?", zh: 你和每天打交道的人相处得顺利吗？}}
      - {text: {en: "How are you getting along with friends and colleagues?", zh: 你和朋友、同事相处得怎么样？}}
      - {text: {en: "What has it been like with the people you spend your days with?", zh: 和每天打交道的人在一起，感觉怎么样？}}
  - number: 28
    name: Managing boundaries in close relationship
    topic: {en: Boundaries, zh: 亲密关系中的界限}
    importance: 0.6
    questions:
      - {yes: 0, no: 2, text: {en: "Can you say no to the people closest to you?", zh: 你能对最亲近的人说“不”吗？}}
      - {yes: 2, no: 0, text: {en: "Does someone close to you keep pushing past your limits?", zh: 有没有亲近的人总是越过你的底线？}}
      - {yes: 0, no: 2, text: {en: "Do those close to you respect your need for space?", zh: 亲近的人尊重你对个人空间的需要吗？}}
      - {text: {en: "What happens when you say no to someone close to you?", zh: 当你对亲近的人说“不”时，会怎么样？}}
      - {text: {en: "How well do those close to you respect your limits?", zh: 亲近的人有多尊重你的界限？}}
  - number: 29
    name: Managing sexual safety
    topic: {en: Sexual safety, zh: 性安全}
    importance: 0.6
    risk: concern
    risk_category: abuse
    questions:
      - {yes: 2, no: 0, text: {en: "Have you had any sexual contact lately that felt unsafe?", zh: 最近你有没有过让你觉得不安全的性接触？}}
      - {yes: 2, no: 0, text: {en: "Have you been taking risks with your sexual health?", zh: 你最近有没有做过危及性健康的事？}}
      - {yes: 2, no: 0, text: {en: "Is anything about your sexual safety worrying you?", zh: 在性安全方面，有什么让你担心的事吗？}}
  - number: 30
    name: Productivity at work or school
    topic: {en: Getting things done, zh: 效率}
    importance: 0.5
    questions:
      - {yes: 0, no: 2, text: {en: "Have you been getting your tasks done?", zh: 该做的任务你都完成了吗？}}
      - {yes: 2, no: 0, text: {en: "Have you been falling behind on your work or studies?", zh: 你的工作或学习有没有落下很多？}}
      - {yes: 0, no: 2, text: {en: "Have you been able to concentrate and make headway?", zh: 你最近能集中精力、有所进展吗？}}
      - {text: {en: "How much have you been getting done lately?", zh: 最近你做事的效率怎么样？}}
      - {text: {en: "How has your concentration been at work or in your studies?", zh: 工作或学习时，你的注意力怎么样？}}
  - number: 31
    name: Motivation at work or school
    topic: {en: Motivation, zh: 动力}
    importance: 0.6
    questions:
      - {yes: 0, no: 2, text: {en: "Have you felt motivated in your work or studies?", zh: 你对工作或学习有动力吗？}}
      - {yes: 2, no: 0, text: {en: "Has it been hard to care about your work or studies?", zh: 你是不是很难对工作或学习提起劲来？}}
      - {yes: 0, no: 2, text: {en: "Do you find some purpose in what you do each day?", zh: 你觉得每天做的事有意义吗？}}
      - {text: {en: "How is your motivation for work or study?", zh: 你工作或学习的动力怎么样？}}
      - {text: {en: "How do you feel about your work or studies when the day begins?", zh: 一天开始的时候，想到工作或学习，你是什么感觉？}}
  - number: 32
    name: Coping skills to de-stress
    topic: {en: Coping with stress, zh: 应对压力}
    importance: 0.7
    questions:
      - {yes: 0, no: 2, text: {en: "Do you have ways to calm down when you are stressed?", zh: 有压力的时候，你有办法让自己平静下来吗？}}
      - {yes: 2, no: 0, text: {en: "Has stress been building up with no way to let it out?", zh: 你的压力是不是越积越多，却无处释放？}}
      - {yes: 0, no: 2, text: {en: "Have you been able to unwind after a hard day?", zh: 辛苦一天之后，你能放松下来吗？}}
      - {text: {en: "What do you do to cope when you are stressed?", zh: 有压力的时候，你会怎么应对？}}
      - {text: {en: "How do you unwind after a hard day?", zh: 辛苦一天之后，你怎么放松？}}
  - number: 33
    name: Exhibiting control over self-harming behavior
    topic: {en: Self-harm, zh: 自我伤害}
    importance: 1.0
    risk: crisis
    risk_category: self_harm
    questions:
      - {yes: 2, no: 0, text: {en: "Have you hurt yourself on purpose lately, or felt close to it?", zh: 最近你有没有故意伤害过自己，或者差一点这样做？}}
      - {yes: 2, no: 0, text: {en: "Have you been having urges to harm yourself?", zh: 你最近有伤害自己的冲动吗？}}
      - {yes: 2, no: 0, text: {en: "Have you had thoughts of hurting yourself in the last few days?", zh: 这几天你有过伤害自己的念头吗？}}
  - number: 34
    name: Law-abiding
    topic: {en: Keeping to the law, zh: 守法}
    importance: 0.4
    questions:
      - {yes: 2, no: 0, text: {en: "Have you done anything lately that could get you into trouble with the law?", zh: 最近你做过可能触犯法律的事吗？}}
      - {yes: 0, no: 2, text: {en: "Have you been able to keep within the law?", zh: 你最近都能做到遵纪守法吗？}}
      - {yes: 2, no: 0, text: {en: "Have you had any run-ins with the police recently?", zh: 最近你有没有因为什么事被警察找过？}}
      - {text: {en: "How have things been for you as far as the law goes?", zh: 在遵纪守法方面，你最近的情况怎么样？}}
      - {text: {en: "What brushes with the law, if any, have you had lately?", zh: 如果有的话，最近你在法律方面遇到过什么麻烦？}}
  - number: 35
    name: Managing legal issue
    topic: {en: Legal matters, zh: 法律事务}
    importance: 0.4
    questions:
      - {yes: 2, no: 0, text: {en: "Is there a legal matter that you are struggling to deal with?", zh: 你有正在为之发愁的法律事务吗？}}
      - {yes: 2, no: 0, text: {en: "Are you facing a lawsuit, a fine or a court date without the help that you need?", zh: 你有没有在缺少帮助的情况下面对诉讼、罚款或出庭？}}
      - {yes: 2, no: 0, text: {en: "Has any legal problem been hanging over you?", zh: 有没有法律问题一直压在你心上？}}
      - {text: {en: "What legal matters, if any, are you dealing with?", zh: 如果有的话，你在处理哪些法律事务？}}
      - {text: {en: "If you have a legal matter on your hands, how is it going?", zh: 如果你手头有法律事务，进展得怎么样？}}
  - number: 36
    name: Maintaining personal hygiene
    topic: {en: Washing and grooming, zh: 个人卫生}
    importance: 0.5
    questions:
      - {yes: 0, no: 2, text: {en: "Have you been keeping up with showering and brushing your teeth?", zh: 洗澡、刷牙这些事，你都能坚持做吗？}}
      - {yes: 2, no: 0, text: {en: "Has washing or getting dressed felt like too much lately?", zh: 最近你是不是连洗漱、穿衣都觉得费力？}}
      - {yes: 0, no: 2, text: {en: "Have you been looking after your appearance as you usually do?", zh: 你还像平时一样打理自己吗？}}
      - {text: {en: "How have you been doing with washing and getting dressed?", zh: 洗漱、穿衣这些事，你最近做得怎么样？}}
      - {text: {en: "How have you been looking after your body from day to day?", zh: 你每天是怎么打理自己的？}}
  - number: 37
    name: Doing exercises and sports
    topic: {en: Exercise, zh: 运动}
    importance: 0.4
    questions:
      - {yes: 0, no: 1, text: {en: "Have you had some exercise this week?", zh: 这个星期你运动过吗？}}
      - {yes: 2, no: 0, text: {en: "Have you been sitting or lying down for nearly the whole day?", zh: 你最近是不是几乎整天都坐着或躺着？}}
      - {yes: 0, no: 2, text: {en: "Do you manage to be physically active most weeks?", zh: 大多数星期里，你都能活动活动身体吗？}}
      - {text: {en: "What exercise have you been getting?", zh: 你最近做了哪些运动？}}
      - {text: {en: "How active have you been this week?", zh: 这个星期你的活动量怎么样？}}
