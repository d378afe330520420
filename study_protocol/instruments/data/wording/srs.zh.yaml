# Model-written translation of our English stand-in. It is not the official Chinese version, and is not validated.
title: 今天的对话
instructions: 今天感觉怎么样？答案没有对错，请在每条线上标出最符合你感受的位置。
items:
  - {text: 你和咨询师相处得怎么样？, left: 始终聊不到一块儿, right: 真的很投缘}
  - {text: 时间有没有用在你想谈的事情上？, left: 没聊到我在意的事, right: 聊到了我在意的事}
  - {text: 你觉得咨询师帮助你的方式怎么样？, left: 不合我的心意, right: 正合我的心意}
  - {text: 回头看，这次对话整体上怎么样？, left: 没能满足我的需要, right: 给了我所需要的}
