"""The microphone, the loudspeaker and the talk button's behaviour, without widgets."""
