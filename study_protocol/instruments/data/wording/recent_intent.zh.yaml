# Model-written translation of this project's own questions. Not validated.
title: 一个关于你安全的问题
instructions: 每个人我们都会问这个问题，因为身处危机时，研究用的聊天并不能提供合适的帮助。
labels: {0: 没有, 1: 有}
items:
  - 过去一个月里，你有没有想过结束自己的生命，并且多少有付诸行动的打算？
