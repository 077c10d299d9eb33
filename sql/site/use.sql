-- Makes a further connection read the same database as the first.
use {{ name | identifier }};
