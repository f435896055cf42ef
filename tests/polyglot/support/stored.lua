package.loaded[...] = { name = (...) }
