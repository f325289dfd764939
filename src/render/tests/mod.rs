mod formulas;
mod pages;
