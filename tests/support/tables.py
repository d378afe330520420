from study_protocol.analysis.export.deidentifying import deidentified
from study_protocol.analysis.export.tables import open_tables
from study_protocol.study import wall_clock


def export_tables(study, clock=wall_clock, **options):
    """As with --exact-times."""
    with open_tables(study, clock(), **options) as tables:
        return tables.all() if tables.identified else deidentified(tables, exact_times=True)
