# Model-written translation of our English stand-in. It is not the official Chinese version, and is not validated.
title: 使用感受
instructions: 请回想你使用这个聊天工具的感受。你在多大程度上同意下面的说法？
labels: [完全不同意, 比较不同意, 中立, 比较同意, 完全同意]
items:
  - 我觉得自己以后可能每周都会来这里聊聊。
  - 这里的东西太多太杂，其实没有必要。
  - 在这里聊天几乎不费什么力气。
  - 要是身边没有懂电脑的人，我就会卡住。
  - 这里的各个部分感觉浑然一体。
  - 操作方式老是这里一个样、那里又一个样。
  - 朋友第一次来用，几分钟就能上手。
  - 在这里，连简单的事做起来都很费劲。
  - 每一步该怎么做，我都心里有数。
  - 刚开始用时，我得摸索好一阵子。
