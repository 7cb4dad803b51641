//! Nonlinear least squares by the Levenberg-Marquardt method, with a Jacobian of forward differences.

use levenberg_marquardt::{LeastSquaresProblem, LevenbergMarquardt};
use nalgebra::{DMatrix, DVector, Dyn, Owned};

/// It stops when a step lowers the cost by less than this fraction. The model is in `f32`, so much
/// less could not be seen.
const TOLERANCE: f64 = 1e-4;

/// The most evaluations of the residuals, for each unknown.
const PATIENCE: usize = 4;

pub(super) struct Problem<const N: usize, F> {
    pub unknowns: [f32; N],
    /// The step in each unknown for its derivative.
    pub steps: [f32; N],
    pub residuals: F,
}

impl<const N: usize, F: Fn([f32; N]) -> Vec<f32>> Problem<N, F> {
    pub fn minimise(self) -> Self {
        LevenbergMarquardt::new()
            .with_ftol(TOLERANCE)
            .with_xtol(1e-6)
            .with_patience(PATIENCE)
            .minimize(self)
            .0
    }

    /// The sum of the squared residuals.
    pub fn cost(&self) -> f32 {
        (self.residuals)(self.unknowns).iter().map(|residual| residual * residual).sum()
    }

    /// The standard deviation of each unknown, if each residual has a standard deviation of 1.
    pub fn deviations(&self) -> Option<[f32; N]> {
        let jacobian = self.jacobian()?;
        let covariance = jacobian.tr_mul(&jacobian).cholesky()?.inverse();
        Some(std::array::from_fn(|index| covariance[(index, index)].sqrt() as f32))
    }

    fn evaluate(&self, unknowns: [f32; N]) -> Option<DVector<f64>> {
        let residuals = (self.residuals)(unknowns);
        residuals
            .iter()
            .all(|it| it.is_finite())
            .then(|| DVector::from_vec(residuals.into_iter().map(f64::from).collect()))
    }
}

impl<const N: usize, F: Fn([f32; N]) -> Vec<f32>> LeastSquaresProblem<f64, Dyn, Dyn>
    for Problem<N, F>
{
    type ResidualStorage = Owned<f64, Dyn>;
    type JacobianStorage = Owned<f64, Dyn, Dyn>;
    type ParameterStorage = Owned<f64, Dyn>;

    fn set_params(&mut self, values: &DVector<f64>) {
        self.unknowns = std::array::from_fn(|index| values[index] as f32);
    }

    fn params(&self) -> DVector<f64> {
        DVector::from_vec(self.unknowns.map(f64::from).to_vec())
    }

    fn residuals(&self) -> Option<DVector<f64>> {
        self.evaluate(self.unknowns)
    }

    fn jacobian(&self) -> Option<DMatrix<f64>> {
        let here = self.evaluate(self.unknowns)?;
        let column = |index: usize| {
            let mut moved = self.unknowns;
            moved[index] += self.steps[index];
            Some((self.evaluate(moved)? - &here) / f64::from(self.steps[index]))
        };
        Some(DMatrix::from_columns(&(0..N).map(column).collect::<Option<Vec<_>>>()?))
    }
}

/// The least squares solution of linear equations, each of which is its coefficients and its right side.
pub(super) fn solve_linear<const N: usize>(equations: &[([f32; N], f32)]) -> Option<[f32; N]> {
    let matrix =
        DMatrix::from_fn(equations.len(), N, |row, column| f64::from(equations[row].0[column]));
    let right = DMatrix::from_fn(equations.len(), 1, |row, _| f64::from(equations[row].1));
    let solution = matrix.tr_mul(&matrix).cholesky()?.solve(&matrix.tr_mul(&right));
    Some(std::array::from_fn(|index| solution[index] as f32))
        .filter(|it: &[f32; N]| it.iter().all(|it| it.is_finite()))
}
