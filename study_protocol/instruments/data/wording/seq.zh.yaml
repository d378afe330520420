# Model-written translation of our English stand-in. It is not the official Chinese version, and is not validated.
title: 这次对话和你此刻的感受
instructions: 每一行的两端意思相反。请选出最接近你感受的位置。
items:
  - {left: 聊得不好, right: 聊得很好, group: 回顾这次对话}
  - {left: 像爬坡一样吃力, right: 自然而然, group: 回顾这次对话}
  - {left: 时间花得值, right: 白费时间, group: 回顾这次对话}
  - {left: 停留在表面, right: 谈到了关键, group: 回顾这次对话}
  - {left: 从容随意, right: 气氛紧绷, group: 回顾这次对话}
  - {left: 只想熬过去, right: 乐在其中, group: 回顾这次对话}
  - {left: 收获很多, right: 一无所获, group: 回顾这次对话}
  - {left: 没留下什么, right: 很有触动, group: 回顾这次对话}
  - {left: 值得记住, right: 和平常聊天没两样, group: 回顾这次对话}
  - {left: 总是卡住, right: 一路顺畅, group: 回顾这次对话}
  - {left: 让我很自在, right: 让我浑身别扭, group: 回顾这次对话}
  - {left: 心情不错, right: 情绪低落, group: 你此刻的心情}
  - {left: 恼火, right: 心满意足, group: 你此刻的心情}
  - {left: 停不下来, right: 歇下来了, group: 你此刻的心情}
  - {left: 拿不定主意, right: 心里有数, group: 你此刻的心情}
  - {left: 悠然平和, right: 兴头十足, group: 你此刻的心情}
  - {left: 心里有底, right: 心里害怕, group: 你此刻的心情}
  - {left: 对人热情, right: 对人冷淡, group: 你此刻的心情}
  - {left: 节奏放慢, right: 节奏加快, group: 你此刻的心情}
  - {left: 想行动起来, right: 想坐下歇歇, group: 你此刻的心情}
  - {left: 没什么波澜, right: 心潮起伏, group: 你此刻的心情}
