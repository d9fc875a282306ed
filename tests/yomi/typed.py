"""Typing at a table or an encounter, as the terminal does."""

from yomi.play.lines import read_line


def order(session, line, step=""):
    return session.order(read_line(line, session.context), step)


def obey(session, line):
    return session.take(order(session, line))
