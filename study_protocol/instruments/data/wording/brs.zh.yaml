# Model-written translation of our English stand-in. It is not the official Chinese version, and is not validated.
title: 当生活不顺时
instructions: 请想想你平时的情况。你在多大程度上同意下面的说法？
labels: [完全不同意, 比较不同意, 中立, 比较同意, 完全同意]
items:
  - 遇上不顺的日子，我很少会消沉太久。
  - 压力一大，我就几乎撑不下去。
  - 碰到烦心事，过几天我就能缓过来。
  - 坏消息会让我乱了阵脚，很难重新稳住。
  - 回头看，生活里的风风雨雨我都应付得还不错。
  - 一件让我失望的事，可能好几个月都放不下。
