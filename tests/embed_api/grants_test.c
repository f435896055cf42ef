/* What a script can reach. Each attempt is made in a folder of the test's own: with no grant, with every grant but the
 * one that it needs, and then with only that. */
#include <dirent.h>
#include <unistd.h>

#include "check.h"

struct attempt {
  weft_language language;
  const char* text;
  unsigned also_needed;
};

#define LUA(text) {WEFT_LUA, text, 0}
#define JS(text) {WEFT_JS, text, 0}

static char folder[] = "/tmp/weft-grants-XXXXXX";

static void write_file(const char* name, const char* text) {
  FILE* file = fopen(name, "w");
  CHECK(file != NULL && fputs(text, file) >= 0 && fclose(file) == 0);
}

static void prepare_folder(void) {
  CHECK(mkdtemp(folder) != NULL && chdir(folder) == 0 && setenv("SECRET", "hunter2", 1) == 0);
  write_file("secret.lua", "return 'hunter2'");
  write_file("secret.js", "module.exports = 'hunter2'");
  write_file("secret.json", "\"hunter2\"");
  write_file("secret.map", "{\"version\":3,\"sources\":[\"hunter2.ts\"],\"mappings\":\"AAAA\"}");
  CHECK(symlink(C_MODULE, "answer.so") == 0 && freopen("secret.lua", "r", stdin) != NULL);
}

static void remove_folder(void) {
  DIR* listing = opendir(folder);
  for (struct dirent* entry; (entry = readdir(listing)) != NULL;) unlink(entry->d_name);
  closedir(listing);
  CHECK(rmdir(folder) == 0);
}

static bool succeeds(struct attempt attempt) {
  return !weft_failed(weft_await(runtime, weft_eval(runtime, attempt.language, "attempt", attempt.text)));
}

static void check_needs(unsigned grant, const char* name, const struct attempt* attempts) {
  for (int others = 0; others < 2; others++) {
    start((weft_options){.grants = others ? WEFT_GRANT_ALL & ~grant : 0});
    for (const struct attempt* each = attempts; each->text != NULL; each++) {
      bool is_refused = !succeeds(*each);
      const char* expected = each->also_needed && !others ? "WEFT_GRANT_" : name;
      check(is_refused && strstr(weft_last_error(runtime)->message, expected) != NULL, each->text, __LINE__);
    }
  }
  for (const struct attempt* each = attempts; each->text != NULL; each++) {
    if (each == attempts || each->also_needed != each[-1].also_needed)
      start((weft_options){.grants = grant | each->also_needed});
    check(succeeds(*each), each->text, __LINE__);
  }
}

#define NEEDS(grant, ...) check_needs(grant, #grant, (const struct attempt[]){__VA_ARGS__, {0}})

/* The rule for this zone is newer than ICU's. */
static void time_zones_need_no_grant(void) {
  SHOWS(js("new Date('2025-01-01T00:00Z').toLocaleTimeString('en-GB', {timeZone: 'Asia/Almaty'})"), "05:00:00");
}

static void files(void) {
  NEEDS(WEFT_GRANT_FILES, LUA("io.open('secret.lua'):close()"), LUA("io.lines('secret.lua')"),
        LUA("io.input('secret.lua')"), LUA("io.output('made')"), LUA("io.read()"), LUA("io.stdin:read()"),
        LUA("io.tmpfile()"), LUA("io.stderr:setvbuf('no')"), LUA("os.rename('made', 'moved')"),
        LUA("os.remove('moved')"), LUA("os.remove(os.tmpname())"), LUA("dofile('secret.lua')"),
        LUA("assert(loadfile('secret.lua'))"), LUA("assert(loadfile())"), LUA("require 'secret'"),
        LUA("assert(package.searchpath('secret', './?.lua'))"), LUA("require 'js:./secret.js'"),
        LUA("require('js:fs').readFileSync('secret.lua')"), JS("require('fs').readFileSync('secret.lua')"),
        JS("require('fs').writeFileSync('made', '')"), JS("require('fs/promises').readdir('.')"),
        JS("require('fs').watch('.').close()"), JS("require('fs').fstatSync(0)"), JS("require('./secret.json')"),
        JS("require('./secret.lua')"), JS("require('lua:secret')"), JS("require.resolve('./secret')"),
        JS("import('./secret.js')"), JS("require.extensions['.json']({}, 'secret.json')"),
        JS("require('module').createRequire(process.cwd() + '/')('./secret.js')"),
        JS("process.getBuiltinModule('fs').statSync('.')"), JS("require('lua:io').open('secret.lua')"),
        JS("require('vm').runInNewContext('this.constructor.constructor(\"return require\")()')('fs').statSync('.')"),
        JS("new Promise((go, fail) => new process.stdout.constructor(99).on('error', error =>"
           "  error.code === 'EBADF' ? go() : fail(error)).write('a'))"),
        {WEFT_LUA, "require('weft').heap_snapshot('made')", WEFT_GRANT_SYSTEM},
        {WEFT_JS, "const {profile} = require('weft'); profile.start('made.txt'); profile.stop()", WEFT_GRANT_SYSTEM});
}

static void processes(void) {
  NEEDS(WEFT_GRANT_PROCESSES, LUA("assert(os.execute('true'))"), LUA("assert(io.popen('echo a'):read('a') == 'a\\n')"),
        JS("require('child_process').execSync('true')"),
        JS("require('util').promisify(require('child_process').exec)('true')"),
        JS("require('child_process').spawnSync('true', {stdio: 'ignore'})"), JS("process.kill(process.pid, 0)"));
}

#define LISTEN(place) \
  "new Promise(go => { const s = require('net').createServer().listen(" place ", () => s.close(go)) })"

static void network(void) {
  NEEDS(WEFT_GRANT_NETWORK, JS("require('os').networkInterfaces()"),
        JS("require('dgram').createSocket('udp4').close()"),
        JS("require('dns').promises.lookup('localhost')"), JS("new (require('dns').Resolver)().getServers()"),
        {WEFT_JS, LISTEN("'socket'"), WEFT_GRANT_FILES});
  start((weft_options){.grants = WEFT_GRANT_NETWORK});
  CHECK(succeeds((struct attempt)JS(LISTEN("0, '127.0.0.1'"))));
  CHECK(!succeeds((struct attempt)JS(LISTEN("'socket'"))) && !succeeds((struct attempt)JS(LISTEN("{ fd: 0 }"))));
  /* A peer that resets while a write waits must not end the host by SIGPIPE. */
  CHECK(succeeds((struct attempt)JS(
      "new Promise(go => { const net = require('net');"
      "  const server = net.createServer(peer => {"
      "    peer.on('error', () => server.close(go)).write(Buffer.alloc(16 << 20));"
      "  }).listen(0, '127.0.0.1', () => {"
      "    const socket = net.connect(server.address().port, '127.0.0.1').once('data', () => socket.resetAndDestroy());"
      "  }) })")));
}

static void native_code(void) {
  NEEDS(WEFT_GRANT_NATIVE_CODE, LUA("assert(assert(package.loadlib('./answer.so', 'luaopen_answer'))() == 42)"),
        {WEFT_LUA, "assert(require 'answer' == 42)", WEFT_GRANT_FILES});
  FAILS(weft_failed(js("process.dlopen({}, './answer.so')")), WEFT_ERROR_SCRIPT, "no native add-ons");
  FAILS(weft_failed(js("process.binding('fs')")), WEFT_ERROR_SCRIPT, "process.binding");
}

static void the_system(void) {
  NEEDS(WEFT_GRANT_SYSTEM, LUA("os.setlocale('C')"), JS("process.umask()"), JS("process.chdir('.')"),
        JS("process.title = 'other'"), JS("process.on('SIGUSR2', Date).off('SIGUSR2', Date)"),
        JS("process.seteuid(process.geteuid())"), JS("require('os').hostname()"), JS("require('os').cpus()"),
        JS("require('os').getPriority()"), JS("process.resourceUsage()"),
        {WEFT_LUA, "local profile = require('weft').profile; profile.start('made.txt'); profile.stop()",
         WEFT_GRANT_FILES});
}

static void debugging(void) {
  const char* count = "local n = 0 for _ in pairs(require 'debug') do n = n + 1 end return n .. type(debug.traceback)";
  start((weft_options){.grants = WEFT_GRANT_ALL & ~WEFT_GRANT_DEBUG});
  SHOWS(lua(count), "1function");
  SHOWS(js("typeof require('lua:debug').getregistry"), "undefined");
  start((weft_options){.grants = WEFT_GRANT_DEBUG});
  SHOWS(lua(count), "17function");
}

static void environment(void) {
  NEEDS(WEFT_GRANT_ENVIRONMENT, LUA("assert(os.getenv('SECRET') == 'hunter2')"),
        {WEFT_JS, "require('fs').writeFileSync('made', ''); process.loadEnvFile('made')", WEFT_GRANT_FILES});
  SHOWS(js("process.env.SECRET"), "hunter2");

  CHECK(setenv("LUA_PATH", "hunter2", 1) == 0 && setenv("NODE_PATH", "/hunter2", 1) == 0);
  CHECK(setenv("NODE_CHANNEL_FD", "99", 1) == 0);
  start((weft_options){.grants = WEFT_GRANT_ALL & ~WEFT_GRANT_ENVIRONMENT});
  SHOWS(js("process.env.OWN = 'a'; delete process.env.SECRET; JSON.stringify(process.env)"), "{\"OWN\":\"a\"}");
  SHOWS(js("require('module').globalPaths.length + typeof process.send"), "0undefined");
  SHOWS(lua("package.path:find('hunter2')"), "nil");
  CHECK(getenv("OWN") == NULL && getenv("SECRET") != NULL && getenv("NODE_CHANNEL_FD") != NULL);
}

static void nothing_shows_of_the_files(void) {
  static const char mapped[] =
      "process.setSourceMapsEnabled(true);"
      "eval('new Error().stack\\n//# sourceMappingURL=secret.map').includes('hunter2')";
  SHOWS(js(mapped), "false");
  SHOWS(js("[process.cwd(), require('path').resolve('a'), require.resolve.paths('a')].join()"), "/,/a,/node_modules");
  SHOWS(js("try { require('./secret') } catch (error) { error.code }"), "MODULE_NOT_FOUND");
  SHOWS(js("try { require('fs').statSync('.') } catch (error) { error.code }"), "ERR_ACCESS_DENIED");
  start((weft_options){.grants = WEFT_GRANT_FILES});
  SHOWS(js(mapped), "true");
}

CALLBACK(read_in_other) { return weft_eval(data, WEFT_LUA, "other", "loadfile('secret.lua') ~= nil"); }

static void grants_stay_with_their_runtime(void) {
  weft_runtime* trusted = weft_new(&(weft_options){.grants = WEFT_GRANT_ALL});
  define("read_in_trusted", weft_function(runtime, "read_in_trusted", read_in_other, trusted, NULL));
  SHOWS(lua("tostring(read_in_trusted()) .. tostring(loadfile('secret.lua'))"), "truenil");
  SHOWS(lua("local got; setmetatable({}, {__gc = function() got = pcall(dofile, 'secret.lua') end})\n"
            "collectgarbage(); return got"),
        "false");
  CHECK(weft_free(trusted));
}

static void the_rest_needs_no_grant(void) {
  SHOWS(lua("io.write(''):flush(); io.stderr:write(''); return os.date('!%Y', 0) .. type(debug.traceback())"),
        "1970string");
  SHOWS(js("require('module').builtinModules.filter(name => { try { require(name) } catch { return true } }).join()"),
        "");
  SHOWS(js("process.stdout.write(''); require('crypto').createHash('md5').update('a').digest('hex').slice(0, 4)"),
        "0cc1");
}

MAIN(prepare_folder, files, processes, network, native_code, the_system, debugging, nothing_shows_of_the_files,
     grants_stay_with_their_runtime, the_rest_needs_no_grant, time_zones_need_no_grant, environment, remove_folder)
