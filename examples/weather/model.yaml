# A whole model in one file: three unreliable forecasts for an invented week.
# /// @predicate Forecast(S, D, W): {S} forecasts {W} for {D}
# /// @predicate After(E, D): {E} is the day after {D}
# /// @predicate Weather(D, W): {D} brings {W}
rules:
  # /// @rule forecasts: Forecasts are mostly right.
  - "2.0: Forecast(S, D, W) -> Weather(D, W) ^2"
  # /// @rule persistence: The weather tends to stay as it is.
  - "1.0: After(E, D) & Weather(D, W) -> Weather(E, W) ^2"
  # /// @rule oneKind: Each day has one kind of weather.
  - "Weather(D, +W) = 1 ."

predicates:
  Forecast/3:
    observations:
      - [the radio, Monday, sun, 0.9]
      - [the almanac, Monday, rain, 0.4]
      - [the radio, Wednesday, rain, 0.8]
      - [the barometer, Wednesday, rain, 0.6]
      - [the almanac, Wednesday, sun, 0.5]
  After/2:
    observations:
      - [Tuesday, Monday]
      - [Wednesday, Tuesday]
  Weather/2:
    targets:
      - [Monday, sun]
      - [Monday, rain]
      - [Tuesday, sun]
      - [Tuesday, rain]
      - [Wednesday, sun]
      - [Wednesday, rain]
