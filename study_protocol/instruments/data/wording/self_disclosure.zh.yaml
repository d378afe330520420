# Model-written translation of our English stand-in. It is not the official Chinese version, and is not validated.
title: 你分享了什么
instructions: 请回想你今天对咨询师说的话。说得多或说得少都没关系。
labels: [完全不同意, 比较不同意, 中立, 比较同意, 完全同意]
items:
  - 我让咨询师看到了我的真实感受。
  - 我提到了一些平时藏在心里的事。
  - 我照实说了，连不太光彩的部分也没有回避。
  - 我详细谈了自己的生活。
  - 我心里想什么就说什么，没有保留。
