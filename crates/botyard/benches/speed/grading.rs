//! Botyard's own share of grading a class, and what one late submission costs.

use std::process::Stdio;
use std::time::Duration;
use std::{env, fs};

use rustix::param::clock_ticks_per_second;
use rustix::process::{Pid, WaitId, WaitIdOptions, waitid};

use crate::measure::{
    BOTYARD, botyard, clear, command, medians, output, ratio, report, scratch, time,
};

/// The languages of a class, as often as students choose them.
const LANGUAGES: [&str; 8] =
    ["python", "python", "python", "python", "python", "java", "js", "cpp"];
const STUDENTS: usize = 24;

/// The processor time of one command.
struct CpuTimes {
    own_process: Duration,
    /// That of the bots, their builds, and Botyard's helpers around each of them.
    children: Duration,
}

fn cpu_times(arguments: &str) -> CpuTimes {
    let mut command = command(&format!("botyard {arguments}"));
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    // Until it is waited for, its times stay apart from those of its children.
    let has_ended = WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
    waitid(WaitId::Pid(Pid::from_child(&child)), has_ended).unwrap();
    let stat = fs::read_to_string(format!("/proc/{}/stat", child.id())).unwrap();
    assert!(child.wait().unwrap().success(), "{arguments}");

    let fields = stat.rsplit(") ").next().unwrap().split(' ');
    let ticks = Vec::from_iter(fields.skip(11).take(4).map(|field| field.parse::<u64>().unwrap()));
    let seconds =
        |ticks: &[u64]| Duration::from_secs(ticks.iter().sum()) / clock_ticks_per_second() as u32;
    CpuTimes { own_process: seconds(&ticks[..2]), children: seconds(&ticks[2..]) }
}

fn count_matches(folder: &str) -> u32 {
    fs::read_to_string(scratch("grade").join(folder).join("results.jsonl")).unwrap().lines().count()
        as u32
}

/// Each kit has its folder's name in its code, so no two of them share their matches.
fn write_kit(folder: &str, language: &str) {
    output(&mut command(&format!("botyard new ants grade/{folder} --lang {language}")));
}

/// `BOTYARD_BENCH_CLASS` is the full path of a class to use in place of the starter kits.
pub fn run() {
    clear("grade");
    clear("cache");
    let class = env::var("BOTYARD_BENCH_CLASS").unwrap_or_else(|_| {
        for (number, language) in LANGUAGES.iter().cycle().take(STUDENTS).enumerate() {
            write_kit(&format!("class/student{number}"), language);
        }
        "grade/class".to_owned()
    });
    let grade_class = format!("grade ants {} --seed 1 --out grade/all", shell_words::quote(&class));
    report_own_share(&grade_class);

    let again = time(|| botyard(&grade_class));
    report("the same command again", format!("{again:.2?}"));
    let mut number = 0;
    let [late, alone] = medians(3, || {
        number += 1;
        write_kit(&format!("late{number}"), "python");
        write_kit(&format!("alone{number}"), "python");
        let by_itself = format!("grade ants grade/alone{number} --seed 1 --out grade/out{number}");
        [
            time(|| botyard(&format!("{grade_class} grade/late{number}"))),
            time(|| botyard(&by_itself)),
        ]
    });
    report("the class with one late submission, and such a one alone", ratio(late, alone));
    clear("grade");
}

fn report_own_share(grade_class: &str) {
    let mut whole = None;
    let took = time(|| whole = Some(cpu_times(grade_class)));
    let CpuTimes { own_process, children } = whole.unwrap();
    let matches = count_matches("all");
    report("grading the class", format!("{took:.0?} for {matches} matches"));

    // All that a bot which does nothing costs in the sandbox is put down to Botyard's helpers.
    let idle = shell_words::join([BOTYARD, "bot", "ants", "idle"]);
    let idle = shell_words::quote(&format!("run:{idle}")).into_owned();
    let flags = "--sandbox --against greedy --games 25 --out grade/idle";
    let helpers =
        cpu_times(&format!("grade ants {idle} {flags}")).children / count_matches("idle") * matches;

    let all = own_process + children;
    let percent =
        |part: Duration| format!("{:.1}% of {all:.0?}", 100.0 * part.div_duration_f64(all));
    report("the CPU of Botyard's process, with the opponents", percent(own_process));
    report("with its helpers in the sandbox, at most", percent(own_process + helpers));
}
