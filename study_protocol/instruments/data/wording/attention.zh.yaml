# Model-written translation of this project's own questions. Not validated.
title: 还有一个问题
labels: [完全不同意, 比较不同意, 中立, 比较同意, 完全同意]
items:
  - 为了确认你在认真阅读，这道题请选择“比较不同意”。
