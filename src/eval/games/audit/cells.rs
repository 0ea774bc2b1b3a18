//! Audits the games that are solved on bits. Their options must be those of the rules, and must bear out all that a
//! search has concluded, though it solved few of them.

use std::collections::BTreeSet;

use crate::base::{Fallible, cost};
use crate::eval::games::cells::{Argument, Layout, SearchOf};
use crate::eval::runtime::{Account, BoardGame, Machine, Path, Play};
use crate::solve::{BitGame, Cells, Knowledge, Ruleset};
use crate::value::{Position, Word};

impl Machine {
    /// A value needs every option to differ from it. To pass over a value needs an option that has it.
    fn check_knowledge(&self, position: Position, own: Knowledge, options: &[Knowledge]) {
        if let Some(value) = own.value()
            && !options.iter().all(|option| option.rules_out(value))
        {
            let what = format!("it gives the value {value}, but an option may have that");
            self.mismatch(position, &what);
        }
        let is_reached = |value: u8| options.iter().any(|option| option.value() == Some(value));
        let mut passed_over = 0..own.value().unwrap_or(u8::MAX);
        if let Some(value) = passed_over.find(|&value| own.rules_out(value) && !is_reached(value)) {
            let what = format!("it rules out the value {value}, but no option has that");
            self.mismatch(position, &what);
        }
    }

    /// The table of moves gives the options that the rules do, and each value follows from theirs.
    #[cold]
    pub(in crate::eval::games) fn audit_board(
        &mut self,
        board: &BoardGame,
        asked: Position,
        play: Play,
    ) -> Fallible<()> {
        self.audit_plays(Path::Boards, asked, &|machine, position| {
            let moves = machine.interpreted_options(position, play)?;
            let options: Vec<Position> = moves.iter().map(|option| option.0).collect();
            let mut word_of =
                |each: Position| -> Fallible<u64> {
                    let word = board.word_of(each, machine)?;
                    Ok(word.unwrap_or_else(|| {
                        machine.mismatch(position, "an option is no such board")
                    }))
                };
            let words = options.iter().map(|&option| word_of(option));
            let words: BTreeSet<u64> = words.collect::<Fallible<_>>()?;
            let word = word_of(position)?;
            machine.check_word(position, play, &board.bits, word, &words);
            Ok(options)
        })
    }

    /// One position of a user's board, which is `word`. The rules give it the `options`.
    fn check_word(
        &self,
        position: Position,
        play: Play,
        game: &BitGame,
        word: u64,
        options: &BTreeSet<u64>,
    ) {
        if *options != BTreeSet::from_iter(game.options(word)) {
            self.mismatch(position, "it gives other options");
        }
        let solved = |word: u64| game.solved(word, play == Play::Misere);
        if play == Play::Theorems
            && solved(word).is_none()
            && let Some(own) = game.knowledge(word)
        {
            let known = options.iter().filter_map(|&option| game.knowledge(option));
            return self.check_knowledge(position, own, &Vec::from_iter(known));
        }
        let value_of = |word: u64| {
            solved(word)
                .unwrap_or_else(|| self.mismatch(position, "it never solved one of the options"))
        };
        let of_options: Vec<u64> = options.iter().copied().map(value_of).collect();
        self.check_mex(position, play, value_of(word), &of_options);
    }

    fn position_on(&mut self, layout: &Layout, cells: Cells) -> Fallible<Position> {
        let mut arguments = Vec::new();
        for argument in &layout.arguments {
            arguments.push(match argument {
                Argument::Number(number) => *number,
                Argument::Set(members) => {
                    self.store.meter.spend(members.len() as u64)?;
                    let left = members.iter().filter(|member| member.1 & !cells == 0);
                    let left: Vec<Word> = left.map(|member| member.0).collect();
                    self.store.list(left)?
                }
            });
        }
        self.make(layout.game, &arguments)
    }

    fn check_cells<R: Ruleset>(
        &mut self,
        layout: &Layout,
        cells: Cells,
        search_of: SearchOf<R>,
    ) -> Fallible<()> {
        let position = self.position_on(layout, cells)?;
        let by_rules = self.interpreted_options(position, Play::Theorems)?;
        let by_rules: BTreeSet<Position> = by_rules.iter().map(|option| option.0).collect();
        let (search, _) = search_of(self);
        let options: Vec<Cells> = search.rules.options(cells).collect();
        let known: Vec<Knowledge> = options.iter().map(|&each| search.knowledge(each)).collect();
        let own = search.knowledge(cells);
        let mut by_search = BTreeSet::new();
        for option in options {
            by_search.insert(self.position_on(layout, option)?);
        }
        if by_search != by_rules {
            self.mismatch(position, "it gives other options");
        }
        self.check_knowledge(position, own, &known);
        Ok(())
    }

    /// A random play through positions of which the search knows something.
    fn searched_play<R: Ruleset>(
        &mut self,
        mut cells: Cells,
        search_of: SearchOf<R>,
    ) -> Fallible<Vec<Cells>> {
        let mut play = Vec::new();
        loop {
            let (search, meter) = search_of(self);
            let mut options: Vec<Cells> = search.rules.options(cells).collect();
            meter.spend(cost::SEARCHED_OPTION * options.len() as u64)?;
            options.retain(|&option| !search.knowledge(option).is_blank());
            if options.is_empty() {
                return Ok(play);
            }
            cells = options[self.auditing.pick_below(options.len())];
            play.push(cells);
        }
    }

    /// Checks the position asked for, and some plays from it. Those go backwards, so that a graph whose options cost
    /// more than the allowance still has its small positions checked.
    #[cold]
    pub(in crate::eval::games) fn audit_cells<R: Ruleset>(
        &mut self,
        asked: Position,
        value: u8,
        layout: &Layout,
        search_of: SearchOf<R>,
    ) -> Fallible<()> {
        let start = layout.cells();
        self.audit(Path::Cells, Account::Asked, |machine| {
            if machine.position_on(layout, start)? != asked {
                machine.mismatch(asked, "it solves another position");
            }
            if search_of(machine).0.knowledge(start).value() != Some(value) {
                machine.mismatch(asked, "it remembers another value");
            }
            machine.check_cells(layout, start, search_of)
        })?;
        let samples = self.auditing.allowance(Path::Cells).samples();
        let walk = |machine: &mut Machine| {
            let mut play = Vec::new();
            for _ in 0..samples {
                if play.is_empty() {
                    play = machine.searched_play(start, search_of)?;
                }
                let Some(cells) = play.pop() else {
                    break;
                };
                machine.check_cells(layout, cells, search_of)?;
            }
            Ok(())
        };
        self.audit(Path::Cells, Account::Samples, walk).map(drop)
    }
}
