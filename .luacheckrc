std = "lua54"
max_line_length = 120
files["tests"] = { read_globals = { "hooks" } } -- From --test-hooks.
