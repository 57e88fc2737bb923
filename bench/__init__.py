"""Measures Wavesmith beside LLVM 22 on real programs. Run it as `python3 -m bench`."""
