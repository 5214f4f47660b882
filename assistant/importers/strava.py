"""Strava's activities.csv. Its times are in UTC, and its headings and sports in the account's language."""

from collections.abc import Iterator
from datetime import UTC, datetime

from assistant.importers.moments import Moments
from assistant.importers.records import Found, Record, Setting, Writer, figure
from assistant.importers.sheets import Row, Sheet, number_in
from assistant.tables import heading


def _spellings(names: str) -> list[str]:
    return [heading(name) for name in names.split(",")]


DATE = _spellings(
    "Activity Date, Aktivitätsdatum, Date de l'activité, Fecha de la actividad, Data da atividade, "
    "Data dell'attività, Datum van activiteit, 活动日期, アクティビティ実行日"
)
NAME = _spellings(
    "Activity Name, Name der Aktivität, Nom de l'activité, Nombre de la actividad, Nome da atividade, "
    "Nome attività, Naam activiteit, 活动名称, アクティビティ名"
)
SPORT = _spellings(
    "Activity Type, Aktivitätsart, Type d'activité, Tipo de actividad, Tipo de atividade, Tipo attività, "
    "Activiteitstype, 活动类型, アクティビティタイプ"
)
MOVING = _spellings(
    "Moving Time, Bewegungszeit, Durée de déplacement, Tiempo en movimiento, Tempo de movimentação, "
    "Tempo in movimento, Beweegtijd, 移动时间, 移動時間"
)
ELAPSED = _spellings(
    "Elapsed Time, Verstrichene Zeit, Temps écoulé, Tiempo transcurrido, Tempo decorrido, Tempo complessivo, "
    "Verstreken tijd, 全程耗时, 経過時間"
)
DISTANCE = _spellings("Distance, Distanz, Distancia, Distanza, Afstand, 距离, 距離")
# The topic, its verb, and words that a sport's name holds. The first that fits wins.
SPORTS = (
    ("ski", "Skied", _spellings("ski, snowboard, esquí, 滑雪, スキー")),
    ("run", "Ran", _spellings("run, lauf, course à pied, trail, carrera, corrida, corsa, hardlo, 跑, ラン")),
    ("cycle", "Cycled", _spellings("ride, bike, rad, vélo, bici, pedal, ciclismo, fiets, 骑, ライド")),
    ("hike", "Hiked", _spellings("hike, wanderung, randonnée, senderismo, trilha, escursion, 远足, 徒步, ハイキング")),
    ("walk", "Walked", _spellings("walk, spazier, marche, camin, cammin, wandel, 走, ウォーキング")),
    ("swim", "Swam", _spellings("swim, schwimm, nata, nuot, zwem, 游泳, 水泳")),
    ("gym", "Gym", _spellings("weight, workout, crossfit, gewicht, poids, pesas, 力量, 重量, ウェイト")),
    ("yoga", "Yoga", _spellings("yoga, 瑜伽, ヨガ")),
)
FASTEST_KM_A_SECOND = 0.04


def fits(headings: list[str]) -> bool:
    return bool(set(DATE) & set(headings) and set(SPORT) & set(headings))


def _kilometres(row: Row, seconds: float, topic: str | None) -> float:
    """Of two distances the larger is in metres. A lone one is too, if no athlete could cover that many kilometres."""
    first, *rest = sorted(number_in(cell) for cell in row.all(*DISTANCE) if cell) or [0]
    if rest:
        return rest[-1] / 1000
    in_metres = first > FASTEST_KM_A_SECOND * seconds if seconds else first > (40 if topic == "swim" else 400)
    return first / 1000 if in_metres else first


def read(sheet: Sheet, setting: Setting) -> Iterator[Found]:
    moments = Moments(sheet.column(*DATE), setting)

    def activity(row: Row) -> Record:
        when, sport = moments(row(*DATE)), heading(row(*SPORT))
        if isinstance(when, datetime):
            when = when.replace(tzinfo=when.tzinfo or UTC).astimezone(setting.now.tzinfo)
        known = ((topic, verb) for topic, verb, words in SPORTS if any(word in sport for word in words))
        topic, verb = next(known, (None, row(*SPORT) or "Exercised"))
        seconds = number_in(row(*MOVING)) or number_in(row(*ELAPSED))
        distance, minutes = _kilometres(row, seconds, topic), round(seconds / 60)
        writer = Writer("strava", when)
        writer.sentence(
            "did",
            topic,
            ("", "do", verb),
            (" ", "amount", f"{figure(distance)} km" if distance else ""),
            (" in " if distance else " for ", "amount", f"{minutes} minutes" if minutes else ""),
            (": ", "detail", row(*NAME)),
        )
        remarks = row("activity description"), row("activity private note")
        writer.remark("\n".join(filter(None, remarks)))
        # A spreadsheet drops the seconds, and may round a long id.
        start = f"{when.astimezone(UTC):%F %R}" if isinstance(when, datetime) else when
        return writer.record(f"{start} {verb}", len(list(filter(None, row("media").split("|")))))

    return sheet.each(activity)
