"""The real server under load, driven over the page's own route: python -m benchmarks.load --help

The model is the scripted server of `benchmarks.counselors`. The database and safety layer are on, the gateway's limit
is lifted, and people are shared equally among the arms. The same machine runs the model and the visitors. The added
wait is the time to the first text, less what the model alone takes for the first sentence and the checks. After each
load, every acknowledged message is looked for in the database, stored once and answered.

- `one` gives one participant's wait and CPU time a turn, against the plain chatbot in `plain.py`. Both sides count the
  idle time between messages.
- `steady` has 1,000 people online, who each send a message every 100 s on average, at random. In `visits`, their visits
  also end and begin, so that chats do not grow. `postgres` is `steady` on PostgreSQL, with two processes behind nginx.
- `burst` has 200 people send at the same instant.
- `long` compares a participant's third day with their 168th.
- `export` has 500 people chat while reports and exports are made over and over.
"""
