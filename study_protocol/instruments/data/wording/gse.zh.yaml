# Model-written translation of our English stand-in. It is not the official Chinese version, and is not validated.
title: 面对挑战
instructions: 下面的说法有多像你？
labels: [不像我, 有点像我, 比较像我, 非常像我]
items:
  - 再棘手的事，只要我不松劲，也能啃下来。
  - 被别人拒绝，对我来说很少意味着无路可走。
  - 打定主意要做的事，我会做到底。
  - 计划突然有变，我也不会乱了方寸。
  - 碰上从没经历过的局面，我善于随机应变。
  - 对我来说，下了功夫一般就会有收获。
  - 压力之下我也能沉住气，因为我知道自己应付得来。
  - 一条路走不通，我还能看到两三条别的路。
  - 陷入困境时，我很快就能想到脱身的办法。
  - 生活交给我的担子，我觉得自己挑得起来。
