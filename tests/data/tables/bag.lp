\ The stove is of no use without fuel.
Maximize
 worth: 6 tent + 5 stove - 0.5 fuel + 3 rope
Subject To
 load: 2.5 tent + 1.5 stove + 0.5 fuel + rope <= 4.5
 needs_fuel: stove - fuel <= 0
Binaries
 tent stove fuel rope
End
