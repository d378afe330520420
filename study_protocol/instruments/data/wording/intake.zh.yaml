# Model-written translation of this project's own questions. Not validated.
title: 你的基本情况
instructions: 这些回答能帮助我们说明参加研究的都是哪些人。
items:
  - 你今年多少周岁？
  - text: 你的性别是？
    labels: [女, 男, 非二元性别或其他性别, 不愿透露]
  - text: 下面哪一项最符合你目前的情况？
    labels: [学生, 在职, 个体经营或自由职业, 照顾家人或料理家务, 目前没有工作, 已退休, 其他, 不愿透露]
  - text: 你已完成的最高学历是？
    labels: [高中以下, 高中, 职业教育、大专或大学肄业, 本科, 硕士及以上, 不愿透露]
  - text: 你接受过心理咨询或心理治疗吗？
    labels: [从来没有, 偶尔有过, 现在或过去定期接受, 不愿透露]
  - text: 你对人工智能聊天应用有多熟悉？
    labels: [从没用过, 试用过, 很熟悉, 我的工作或学业与人工智能有关, 不愿透露]
  - text: 你在心理健康方面遇到困扰的频率如何？
    labels: [从不, 很少, 有时, 经常, 总是, 不愿透露]
