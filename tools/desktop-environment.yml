# A desktop for the tests of `observe`, on Linux. ./dev test installs it into .toolchain/desktop.
channels: [conda-forge]
dependencies:
  - at-spi2-core=2.40.3
  - dbus=1.16.2
  - gtk3=3.24.52
  - xorg-xvfb-server=21.1.24
