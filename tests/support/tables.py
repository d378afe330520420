from study_protocol.analysis.export.tables import open_tables
from study_protocol.study import wall_clock


def export_tables(study, clock=wall_clock, **options):
    with open_tables(study, clock(), **options) as tables:
        return {name: tables[name] for name in tables.codebook}
