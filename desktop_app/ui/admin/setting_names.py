"""What the settings and their values are called on screen."""

from __future__ import annotations

from desktop_app.ui.translations import tr


def group_names() -> dict[str, str]:
    return {
        "window": tr("Display"),
        "voice": tr("Voice"),
        "station": tr("Station"),
        "calendar": tr("Calendar"),
        "limits": tr("Limits"),
    }


def setting_names() -> dict[str, str]:
    return {
        "language": tr("Language"),
        "window.theme": tr("Colours"),
        "window.text_scale": tr("Text size"),
        "voice.language": tr("The language that workers speak"),
        "voice.microphone": tr("Microphone"),
        "voice.talk_key": tr("Talk key or foot switch"),
        "voice.speak": tr("Read answers aloud"),
        "station.sign_in": tr("Workers can sign in by name or badge"),
        "station.idle_minutes": tr("Idle minutes before a conversation lapses"),
        "station.learn_words": tr("Workers can have a word's meaning remembered"),
        "station.history_days": tr("Days that history is kept"),
        "station.pin_attempts": tr("Wrong PINs before a wait"),
        "station.pin_wait_minutes": tr("Minutes of that wait"),
        "station.large_import_files": tr("Files that make an import large"),
        "station.large_import_megabytes": tr("Megabytes that make an import large"),
        "calendar.week_starts": tr("The week starts on"),
        "calendar.shifts": tr("Shifts"),
        "calendar.day_starts": tr("The production day starts at"),
        "calendar.month_starts": tr("The accounting month starts on day"),
        "limits.question_characters": tr("Characters in a question"),
        "limits.question_seconds": tr("Seconds for a question"),
        "limits.steps": tr("Tool calls for a question"),
        "limits.repairs": tr("Retries of a failed call"),
        "limits.tools_offered": tr("Tools that the model chooses among"),
        "limits.observation_characters": tr("Characters of a result that the model reads"),
        "limits.tool_seconds": tr("Seconds for a tool call"),
        "limits.background_seconds": tr("Seconds for background work"),
        "limits.timeouts_before_rest": tr("Time-outs before a tool is rested"),
        "limits.rest_minutes": tr("Minutes of that rest"),
        "limits.calls_per_minute": tr("Actions a minute, for each worker"),
        "limits.approval_seconds": tr("Seconds to approve an action"),
        "limits.python_seconds": tr("Seconds for a calculation"),
        "limits.python_megabytes": tr("Megabytes for a calculation"),
        "limits.python_characters": tr("Characters in a calculation"),
    }


def value_names() -> dict[str, str]:
    return {
        "auto": tr("Automatic"),
        "en": tr("English"),
        "zh": tr("Chinese"),
        "system": tr("As the system"),
        "light": tr("Light"),
        "dark": tr("Dark"),
        "spoken": tr("After a spoken question"),
        "always": tr("Always"),
        "never": tr("Never"),
        "monday": tr("Monday"),
        "tuesday": tr("Tuesday"),
        "wednesday": tr("Wednesday"),
        "thursday": tr("Thursday"),
        "friday": tr("Friday"),
        "saturday": tr("Saturday"),
        "sunday": tr("Sunday"),
    }
