"""The Forecast screen's menu actions."""

from typing import TYPE_CHECKING

from gritkeeper.ui.actions.menu_action import FORECAST, MenuAction

if TYPE_CHECKING:
    from gritkeeper.ui.forecast.screen import ForecastScreen


# fmt: off
FORECAST_ACTIONS: list[MenuAction["ForecastScreen"]] = [
    MenuAction("one_attack", "Odds of one attack…", "", FORECAST, lambda screen: screen.show_page(screen.attack_page),
               keywords="chance damage armor weapon defence breakdown", opens_screen=True),
    MenuAction("make_it_last", "Tune the fight…", "", FORECAST,
               lambda screen: screen.show_page(screen.tune_page), keywords="balance length rounds difficulty",
               opens_screen=True),
    MenuAction("compare", "Compare a change…", "", FORECAST, lambda screen: screen.show_page(screen.compare_page),
               keywords="forecast a b what if try house rules", opens_screen=True),
    MenuAction("sweep", "Sweep a number's values…", "", FORECAST, lambda screen: screen.show_page(screen.sweep_page),
               keywords="forecast tune heat map chart", opens_screen=True),
    MenuAction("evening", "Forecast a whole evening…", "", FORECAST,
               lambda screen: screen.show_page(screen.evening_page), keywords="several encounters in a row day",
               opens_screen=True),
    MenuAction("export_forecast", "Export the forecast as CSV…", "", FORECAST,
               lambda screen: screen.export.save_first_table(), enabled=lambda screen: screen.page.export_tables),
    MenuAction("export_chart", "Save the forecast's chart as an image…", "", FORECAST,
               lambda screen: screen.export.save_first_chart(), enabled=lambda screen: screen.export.charts),
]
