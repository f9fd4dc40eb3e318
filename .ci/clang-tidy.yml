# For the C++ starter kits. Students read them, so plain loops and numbers are welcome.
Checks: >
  bugprone-*,
  -bugprone-easily-swappable-parameters,
  clang-analyzer-*,
  misc-definitions-in-headers,
  misc-unused-*,
  performance-*,
  readability-braces-around-statements,
  readability-function-cognitive-complexity,
  readability-implicit-bool-conversion
WarningsAsErrors: "*"
HeaderFilterRegex: '\.hpp$'
