pub type Champion = super::greedy::Greedy;
