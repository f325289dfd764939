use super::Formulas;
use crate::present::Presenter;
#[test]
fn scratch_table() {
    crate::testing::on_engine(|| {
        let (mut ours, mut theirs, mut near, mut n) = (0, 0, 0, 0);
        let mut all = std::time::Duration::ZERO;
        for row in std::fs::read_to_string("benches/textbook_forms.tsv").unwrap().lines().skip(1) {
            let c: Vec<_> = row.split('\t').collect();
            if c[4].contains('[') {
                continue;
            }
            let Some(path) = std::fs::read_dir("derivations")
                .unwrap()
                .map(|d| d.unwrap().path().join(format!("{}.cons", c[0])))
                .find(|p| p.exists())
            else {
                continue;
            };
            let mut f = Formulas::of(&std::fs::read_to_string(path).unwrap());
            let v = f.values(c[4]);
            let t = std::time::Instant::now();
            let Ok(e) = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
                if ["L", "E", "K", "h"].contains(&c[1]) {
                    Presenter::new(&f.system).energy(&v[0])
                } else {
                    Presenter::new(&f.system).vector(&v)
                }
            })) else {
                continue;
            };
            all += t.elapsed();
            let size: usize = c[3].parse().unwrap();
            ours += e.symbols();
            theirs += size;
            n += 1;
            near += usize::from(e.symbols() <= size + 1);
            println!(
                "{:+} {}ms {}{}",
                e.symbols() as i32 - size as i32,
                t.elapsed().as_millis(),
                crate::render::text(&e, &f.system),
                if e.symbols() > size { format!("      <<< {}", c[4]) } else { String::new() }
            );
        }
        println!("{ours} / {theirs}; {near} of {n}; {all:?}");
    });
}
