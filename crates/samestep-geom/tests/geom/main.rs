//! Geometry, checked against floats, closed forms and brute force.

mod indexes;
mod manifolds;
mod mass;
mod oracle;
mod seams;
mod shapes;
