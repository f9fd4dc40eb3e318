//! Reading the list of a class's students from a CSV file.

use std::path::Path;

use botyard_bots::class::{MOST_SUBMISSIONS, full_name};
use botyard_bots::files::{has_extension, read_text_file};
use botyard_core::InputError;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::names::plain_words;

/// So many rows of titles may stand above the names of the columns.
const MOST_TITLE_ROWS: usize = 20;
/// The rows that Canvas and spreadsheets add to the students, without spaces and capitals.
const NO_STUDENTS: [&str; 9] = [
    "pointspossible",
    "studenttest",
    "teststudent",
    "total",
    "totals",
    "sum",
    "average",
    "summe",
    "gesamt",
];

/// The students that a class has.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Roster(pub(super) Vec<RosterRow>);

/// One student of a roster.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct RosterRow {
    pub name: Option<String>,
    /// The ids, the one that a platform's import wants first.
    pub ids: Vec<String>,
    pub logins: Vec<String>,
    pub email: Option<String>,
}

impl RosterRow {
    /// What to call the student, or `None` for a row that says nothing.
    pub fn label(&self) -> Option<&String> {
        self.name.iter().chain(&self.ids).chain(&self.logins).chain(&self.email).next()
    }
}

/// What a column holds. Of two that hold an id, the earlier kind comes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Column {
    Name,
    FirstName,
    LastName,
    PlatformId,
    SchoolId,
    Login,
    Email,
}

/// The headers that are known, without accents, spaces and capitals.
const HEADERS: [(Column, &str); 7] = [
    (
        Column::Name,
        "name names fullname student students studentname vollstandigername schuler nomcomplet \
         nombrecompleto",
    ),
    (Column::FirstName, "firstname first givenname forename vorname prenom nombre"),
    (
        Column::LastName,
        "lastname last surname familyname nachname familienname nom nomdefamille apellido \
         apellidos",
    ),
    (Column::PlatformId, "id identifier identifiant userid canvasid canvasuserid moodleid"),
    (
        Column::SchoolId,
        "idnumber idnummer studentid studentnumber studentno sisuserid matrikelnummer matrikelnr",
    ),
    (
        Column::Login,
        "username login loginid sisloginid github githubusername githublogin anmeldename \
         benutzername",
    ),
    (Column::Email, "email emailaddress mail emailadresse adressedecourriel"),
];

impl Column {
    fn of(header: &str) -> Option<Self> {
        let header = plain_words(header).concat();
        let is_known = |names: &str| names.split(' ').any(|name| name == header);
        HEADERS.iter().find(|(_, names)| is_known(names)).map(|&(column, _)| column)
    }
}

/// A row of the file, with the line on which it starts.
struct Row {
    line: usize,
    cells: Vec<String>,
}

/// The file's rows from its header on, as one separator splits them.
struct Table {
    header: Row,
    rows: Vec<Row>,
}

impl Roster {
    pub fn read(path: &Path) -> Result<Self, InputError> {
        if has_extension(path, &["xls", "xlsx", "ods", "numbers"]) {
            let error = InputError::new("a roster is a CSV file; save it as \"CSV UTF-8\"");
            return Err(error.within(path.display()));
        }
        Self::parse(&read_text_file(path)?).map_err(|error| error.within(path.display()))
    }

    pub(super) fn parse(text: &str) -> Result<Self, InputError> {
        // Where the header has a single column, a comma is a part of a name.
        let tables =
            [b',', b';', b'\t'].into_iter().filter_map(|separator| Table::of(text, separator));
        let best =
            tables.max_by_key(|table| (table.header.known_cells(), table.header.cells.len()));
        let table = best.ok_or_else(|| {
            InputError::new(
                "it has no row that names its columns; put one above the students, with `name`, or \
                 `first name` and `last name`, and if you like `id`, `username` and `email`",
            )
        })?;
        let students = table.students()?;
        match students.len() {
            0 => Err(InputError::new("it lists no student")),
            1..=MOST_SUBMISSIONS => Ok(Self(students)),
            count => Err(InputError::new(format!(
                "a roster may have {MOST_SUBMISSIONS} students, not {count}"
            ))),
        }
    }
}

impl Row {
    fn known_cells(&self) -> usize {
        self.cells.iter().filter_map(|cell| Column::of(cell)).count()
    }

    fn is_blank(&self) -> bool {
        !self.cells.iter().any(|cell| cell.contains(char::is_alphanumeric))
    }
}

impl Table {
    fn of(text: &str, separator: u8) -> Option<Self> {
        let mut reader = csv::ReaderBuilder::new();
        reader.delimiter(separator).has_headers(false).flexible(true);
        let records = reader.from_reader(text.as_bytes()).into_records().flatten();
        let rows = records.map(|record| Row {
            line: record.position().map_or(1, |position| position.line() as usize),
            cells: record.iter().map(str::to_owned).collect(),
        });
        let mut rows = Vec::from_iter(rows.filter(|row| !row.is_blank()));
        let top = rows.iter().take(MOST_TITLE_ROWS).enumerate().unique_by(|(_, row)| &row.cells);
        let (index, _) = top.max_by_key(|(_, row)| row.known_cells())?;
        let header = rows.drain(..=index).next_back()?;
        rows.retain(|row| row.cells != header.cells);
        (header.known_cells() > 0).then_some(Self { header, rows })
    }

    fn students(&self) -> Result<Vec<RosterRow>, InputError> {
        let headers = self.header.cells.iter().enumerate();
        let columns = headers.filter_map(|(index, header)| Some((Column::of(header)?, index)));
        let columns = Vec::from_iter(columns.sorted());
        let mut students = Vec::new();
        for row in &self.rows {
            self.check_fits(row).map_err(|cause| InputError::new(cause).on_line(row.line))?;
            let student = student_in(row, &columns);
            let is_student = |label: &String| !NO_STUDENTS.contains(&&*plain_words(label).concat());
            if student.label().is_some_and(is_student) {
                students.push(student);
            }
        }
        Ok(students.into_iter().unique().collect())
    }

    fn check_fits(&self, row: &Row) -> Result<(), &'static str> {
        let width = self.header.cells.len();
        if row.cells.iter().skip(width).any(|cell| !cell.trim().is_empty()) {
            return Err("it has more values than there are columns; a value with a comma or a \
                        semicolon needs double quotes, with no space before them");
        }
        // Such a quote takes in all the rows that follow.
        let has_rest_of_file = |cell: &String| cell.ends_with('\n') || cell.lines().count() > 3;
        if row.cells.len() < width.max(2) && row.cells.last().is_some_and(has_rest_of_file) {
            return Err("a double quote is not closed");
        }
        Ok(())
    }
}

fn student_in(row: &Row, columns: &[(Column, usize)]) -> RosterRow {
    let values = |wanted: &[Column]| {
        let cells = columns.iter().filter(|(column, _)| wanted.contains(column));
        let values = cells.filter_map(|&(_, index)| Some(value_of(row.cells.get(index)?)));
        Vec::from_iter(values.filter(|value| !value.is_empty()))
    };
    let first = |column| values(&[column]).into_iter().next();
    let has = |wanted| columns.iter().any(|&(column, _)| column == wanted);
    let parts = match (has(Column::FirstName), has(Column::LastName)) {
        // As in `Name;Vorname`, the name is then the other half.
        (true, false) => [first(Column::FirstName), first(Column::Name)],
        (false, true) => [first(Column::Name), first(Column::LastName)],
        _ if first(Column::Name).is_some() => [first(Column::Name), None],
        _ => [first(Column::FirstName), first(Column::LastName)],
    };
    let name = match parts {
        [Some(one), Some(other)] if other.starts_with(&format!("{one} ")) => Some(other),
        [Some(one), Some(other)] if one.ends_with(&format!(" {other}")) => Some(one),
        [Some(one), Some(other)] => Some(format!("{one} {other}")),
        [one, other] => one.or(other),
    };
    let ids = values(&[Column::PlatformId, Column::SchoolId]);
    // GitHub Classroom's `identifier` is whatever the teacher has typed, and most often the name.
    let is_a_name = |id: &&String| id.contains(' ') && !id.contains(char::is_numeric);
    RosterRow {
        name: ids.first().filter(is_a_name).cloned().or(name),
        ids,
        logins: values(&[Column::Login]),
        email: first(Column::Email),
    }
}

/// A cell's text, without what a spreadsheet adds to a whole number.
fn value_of(cell: &str) -> String {
    let value = full_name(cell);
    let is_quoted = value.len() > 1 && value.starts_with('"') && value.ends_with('"');
    let value = if is_quoted { &value[1..value.len() - 1] } else { &value };
    let whole = value.strip_suffix(".0").filter(|number| number.parse::<u64>().is_ok());
    whole.unwrap_or(value).to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Vec<String> {
        let told = |row: &RosterRow| format!("{} {}", row.label().unwrap(), row.ids.join("/"));
        Roster::parse(text).unwrap().0.iter().map(told).collect()
    }

    #[test]
    fn a_roster_reads_the_same_however_a_spreadsheet_has_saved_it() {
        let forms = [
            "name,id\nZoë Ray,7\nAda King,8\n",
            "ID ;Group; NAME\r\n7.0;a;Zoe\u{308}\u{a0}Ray\r\n;;\r\n8;b; Ada King \r\n;;",
            "sep=;\nName;Vorname;Matrikelnummer\nRay;Zoë;7\nKing;Ada;8\nTotal;;",
            "Name\tClass 3b\n\nLast name\tFirst name\tID\rRay\tZoë\t7\rKing\tAda\t8\r",
            "Student,ID,\n    Points Possible,,\n\"Zoë Ray\",\"7\",\n\
             Ada King, \"8\",\nAda King,8,\n",
        ];
        for form in forms {
            assert_eq!(read(form), ["Zoë Ray 7", "Ada King 8"], "{form}");
        }
    }

    #[test]
    fn in_a_single_column_a_comma_is_part_of_the_name() {
        assert_eq!(read("Name\nRay, Zoë\n\"King, Ada\"\n"), ["Ray, Zoë ", "King, Ada "]);
    }

    #[test]
    fn what_cannot_be_read_for_certain_is_refused_with_its_line() {
        let refusal = |text| Roster::parse(text).unwrap_err().to_string();
        assert!(refusal("name,id\nAda,1\nRay, Zoë,7\n").starts_with("line 3: it has more values"));
        assert_eq!(refusal("name,id\n\"Ada,1\nZoë,7\n"), "line 2: a double quote is not closed");
        assert!(refusal("Ada King,8\n").starts_with("it has no row that names its columns"));
        assert_eq!(refusal("name,id\n"), "it lists no student");
    }
}
