//! What the real aos cannot be asked: where Botyard differs on purpose, and what it keeps out.

use std::sync::Arc;

use botyard_aos::{Content, Id, Message, Vm, VmConfig, VmInput, VmOutput, is_unfinished};

fn vm() -> Vm {
    let mut config = VmConfig::new(Id::of_secret(b"test"), 1);
    config.files.insert("lib/paths.lua".into(), "return { name = ... }".into());
    Vm::trusted(&config)
}

fn eval(vm: &mut Vm, code: &str) -> VmOutput {
    vm.handle(&VmInput::eval(90_500, "bot.lua", code))
}

fn deliver(vm: &mut Vm, content: Content) -> VmOutput {
    let from = Id::of_secret(b"rival");
    let to = Id::of_secret(b"test");
    let message = Message { number: 1, at: 91_000, from, to, content: Arc::new(content) };
    vm.handle(&VmInput::Message(message))
}

/// Runs each piece of code in a new process, and compares the value that it shows.
#[track_caller]
fn assert_values(cases: &[(&str, &str)]) {
    for (code, value) in cases {
        let VmOutput { printed, error, .. } = eval(&mut vm(), code);
        assert_eq!(error, None, "{code}");
        assert_eq!(printed.trim_end(), *value, "{code}");
    }
}

#[test]
fn nothing_reaches_files_the_environment_or_binary_chunks() {
    assert_values(&[
        ("{ io, dofile, loadfile, string.dump, package.loadlib }", "{}"),
        ("Utils.keys(debug)", r#"{ "traceback" }"#),
        ("{ os.execute, os.getenv, os.exit }", "{}"),
        (r#"select(2, load("\27Lua", "x", "b"))"#, "attempt to load a binary chunk (mode is 't')"),
    ]);
}

#[test]
fn a_traceback_has_the_bots_own_calls() {
    let code = "local function inner() error('no') end
        local function outer() inner() end
        print(select(2, xpcall(outer, debug.traceback)))";
    let expected = "bot.lua:1: no\nstack traceback:\n\
        \tbot.lua:1: in function 'inner'\n\
        \tbot.lua:2: in function <bot.lua:2>\n\
        \tbot.lua:3: in main chunk";
    assert_values(&[
        (code, expected),
        ("debug.traceback()", "stack traceback:\n\tbot.lua:1: in main chunk"),
        ("debug.traceback('why', 2)", "why\nstack traceback:"),
        ("debug.traceback(coroutine.create(print), 'why')", "why\nstack traceback:"),
        ("require('debug').traceback({ 7 })", "{ 7 }"),
    ]);
}

#[test]
fn a_traceback_of_a_deep_stack_is_cut() {
    let code = "local function dive(n) return n == 0 and debug.traceback() or dive(n - 1) .. '' end
        print(dive(5000))";
    let printed = eval(&mut vm(), code).printed;
    assert_eq!(printed.lines().count(), 32);
    assert!(printed.ends_with("\t...\n"), "{printed}");
}

#[test]
fn the_clock_is_virtual() {
    assert_values(&[(
        "os.time(), os.clock(), os.date('%F %T')",
        "1704067290500\t90.5\t2024-01-01 00:01:30",
    )]);
}

#[test]
fn dates_read_the_same_on_every_system() {
    let expected = |seconds: i64, format: &str| {
        let time = jiff::Timestamp::from_second(seconds).unwrap();
        time.strftime(format).to_string()
    };
    let format =
        "%a|%A|%b|%B|%C|%d|%D|%e|%F|%g|%G|%h|%H|%I|%j|%m|%M|%p|%R|%S|%T|%u|%U|%V|%w|%W|%Y|%z|%%";
    // Around each New Year, where the weeks change their year.
    for year in 0..28 {
        for day in -4..4 {
            let seconds = 946_684_800 + year * 31_556_952 + day * 86_400;
            assert_values(&[(
                &format!("os.date('{format}', {seconds})"),
                &expected(seconds, format),
            )]);
        }
    }
    assert_values(&[
        ("os.date()", "Mon Jan  1 00:01:30 2024"),
        ("os.date('!%x %X %r %Z %EY %Od')", "01/01/24 00:01:30 12:01:30 AM GMT 2024 01"),
        ("os.date('%F %T', -1)", "1969-12-31 23:59:59"),
        ("os.date('%c', os.time())", "Mon Sep 29 01:08:20 55969"),
        ("os.date('*t', os.time()).year", "55969"),
    ]);
    for wrong in ["os.date('%Q')", "os.date('50%')", "os.date('%c', 0.5)"] {
        let error = eval(&mut vm(), wrong).error.unwrap();
        assert!(error.starts_with("bot.lua:1: bad argument"), "{error}");
    }
}

#[test]
fn keys_come_in_order_whatever_is_removed_on_the_way() {
    let table = "local t, s = { b = 1, a = 1, [2] = 1, [-1.5] = 1, [true] = 1, c = 1 }, ''";
    let visit = "s = s .. tostring(k) .. ' '; t[k], t.b = nil, nil end return s";
    assert_values(&[
        (&format!("{table} for k in pairs(t) do {visit}"), "-1.5 2 a c true"),
        (&format!("{table} for k in next, t do {visit}"), "-1.5 2 a c true"),
        (&format!("{table} return next(t, 'a'), next(t, 2), (next(t))"), "b\ta\t-1.5"),
        ("pairs({ 5 })({ 7 })", "1\t7"),
        ("next({}) == nil", "true"),
    ]);
}

#[test]
fn a_long_sort_keeps_equal_items_in_their_order() {
    let code = "local t = {} for i = 1, 999 do t[i] = i end
                table.sort(t, function(a, b) return a % 2 < b % 2 end) return t[1], t[499], t[500]";
    assert_values(&[(code, "2\t998\t1")]);
}

#[test]
fn chance_follows_the_seed_and_not_randomseed() {
    let roll = |first| eval(&mut vm(), &format!("{first} return math.random(1e9)")).printed;
    assert_eq!(roll(""), roll("math.randomseed(5)"));
    assert_ne!(roll(""), roll("math.random()"));
}

#[test]
fn tables_are_printed_for_people() {
    assert_values(&[(
        "local t = { 1, 'a', n = { 2 } } t.t = t print(t)",
        "{\n  1,\n  \"a\",\n  n = { 2 },\n  t = <cycle>\n}",
    )]);
}

#[test]
fn a_folders_files_can_be_required() {
    assert_values(&[(
        "require('lib.paths').name, require('.lib.paths').name",
        "lib.paths\t.lib.paths",
    )]);
}

#[test]
fn an_error_names_the_bots_own_line_and_drops_the_outbox_but_not_the_state() {
    let cases = [
        ("nothing.x = 1", "attempt to index a nil value (global 'nothing')"),
        ("error({ code = 7 })", "{ code = 7 }"),
        ("require('json').decode('{')", "cannot decode the JSON: EOF"),
        ("require('json').encode({ 0/0 })", "unexpected number value"),
        ("Utils.map(5, { 1 })", "attempt to call a number value"),
        ("Handlers.add('x', nil, print)", "a handler needs a name and a pattern"),
        ("Spawn('module', {})", "Spawn is unsupported in Botyard"),
        ("require('.bint')", "module '.bint' is unsupported in Botyard"),
        ("require('rival')", "module 'rival' not found; there are json"),
    ];
    for (code, problem) in cases {
        let vm = &mut vm();
        let first_lines = "Handlers.add('Go', function()
            Seen = 1 print('so far') Send({ Target = 'x' })";
        eval(vm, &format!("{first_lines}\n{code} end)"));
        let output = deliver(vm, Content::action("Go"));
        let error = output.error.unwrap();
        assert!(error.starts_with(&format!("bot.lua:3: {problem}")), "{error}");
        assert_eq!(output.sent, []);
        assert_eq!(output.printed, "so far\n");
        assert_eq!(eval(vm, "Seen").printed, "1\n");
    }
}

#[test]
fn a_tag_that_is_no_text_is_sent_with_a_warning_and_a_missing_target_is_logged() {
    let output = eval(&mut vm(), "Send({ Target = 'x', N = 5 }) Send({ Action = 'Go' })");
    assert_eq!(output.sent.len(), 1);
    assert_eq!(output.sent[0].content.tag("N"), Some("5"));
    let first = "bot.lua:1: the tag N is a number, so the real network would drop this message; \
        use tostring";
    let second = "bot.lua:1: Go has no Target, so nobody gets it";
    let lines = format!("[botyard] warning: {first}\n[botyard] warning: {second}\n");
    assert_eq!(output.printed, lines);
    assert_eq!(output.first_warning.as_deref(), Some(first));
}

#[test]
fn a_printed_line_that_looks_like_a_warning_is_none() {
    let output = eval(&mut vm(), "print('[botyard] warning: low on energy')");
    assert_eq!(output.first_warning, None);
}

#[test]
fn a_rivals_tags_override_no_field_and_its_eval_is_just_a_message() {
    let vm = &mut vm();
    let tags = Content::action("Eval").with("From", "me").with("Timestamp", 0).with("reply", "x");
    deliver(vm, tags.with_data("X = 1"));
    let seen = eval(
        vm,
        "X == nil, #Inbox[1].From, Inbox[1].Timestamp, type(Inbox[1].reply), Inbox[1].Tags.From",
    );
    assert_eq!(seen.printed, "true\t43\t1704067291000\tfunction\tme\n");
}

#[test]
fn the_inbox_keeps_the_latest_messages_within_its_limits() {
    let vm = &mut vm();
    for number in 0..10_050 {
        deliver(vm, Content::default().with("N", number));
    }
    assert_eq!(eval(vm, "#Inbox, Inbox[1].N").printed, "10000\t50\n");
    eval(vm, "Inbox = {}");
    for _ in 0..40 {
        deliver(vm, Content::default().with_data("x".repeat(1_000_000)));
    }
    assert_eq!(eval(vm, "#Inbox").printed, "33\n");
}

#[test]
fn typed_code_is_unfinished_until_it_is_closed() {
    let cases = [
        ("Send({", true),
        ("if x then", true),
        ("1 +", true),
        ("1 + 1", false),
        ("x = = 1", false),
        ("Inbox", false),
    ];
    for (code, expected) in cases {
        assert_eq!(is_unfinished(code), expected, "{code}");
    }
}
