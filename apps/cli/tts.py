def tts() -> None:
    pass
