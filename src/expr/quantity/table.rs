//! The quantities of mechanics, a row for each and a chapter for each file of their meanings.
//!
//! A row gives one line of help, the arguments, how a file asks for it, the type of the result, the rule for its
//! unit, and what it depends on. Rules name an argument by its index. `mechanics::quantities` and
//! `numeric::quantities` each match on every chapter, so a row with one meaning does not compile.

use super::argument::*;
use super::part::*;
use super::signature::Dependence::{self, *};
use super::signature::ResultType::*;
use super::signature::Spelling::*;
use super::signature::{ANGLE, ENERGY, LENGTH, PURE, Signature, WORK, quantities};
use crate::expr::Name;

quantities! {
    Kinematic {
        /// the position of the point that has these coordinates in a body's axes
        Point { pose: Pose, offset: BodyVector }
            Asked("point(disc, (a, 0))"), Vector(1), PURE.like(&[0, 1]), Arguments;
        /// a vector taken from a body's axes to those of space
        InSpace { attitude: Attitude, vector: BodyVector }
            Asked("in_space(top, v)"), Vector(1), PURE.like(&[1]), Arguments;
        /// a vector taken from the axes of space to a body's
        InAxes { attitude: Attitude, vector: BodyVector }
            Asked("in_axes(top, v)"), Vector(1), PURE.like(&[1]), Arguments;
        /// the velocity of the point of a body that is now at this position
        Carried { pose: Pose, at: Location }
            Internal("carried"), Spatial, LENGTH.seconds(-1), Speeds;
        /// a body's angular velocity, in its own axes
        AngularVelocity { attitude: Attitude }
            Asked("angular_velocity(top)"), Vector(0), ANGLE.seconds(-1), Speeds;
        /// the shift of a position for each unit of a coordinate, with time frozen
        Virtual { position: Position, by: Variation }
            Asked("virtual(bob, θ)"), Each, PURE.times(&[0]).per(&[1]), Arguments;
        /// the turn of a body, in its own axes, for each unit of a coordinate
        VirtualRotation { attitude: Attitude, by: Variation }
            Asked("virtual_rotation(top, θ)"), Vector(0), PURE.per(&[1]), Arguments;
        /// the position of a body's centre, where a statement names the body
        Centre { body: BodyId }
            Internal("centre"), Vector(0), PURE.times(&[0]), Configuration;
        /// the angles of a body's turns, where a statement names the body
        Angles { body: BodyId }
            Internal("angles"), Vector(0), ANGLE, Configuration;
    }

    Parts {
        /// the length of a rod or a string's path, less its own length
        Excess { link: Link }
            Internal("excess"), Scalar, LENGTH, Arguments;
        /// the distance across a contact, to first order
        Gap { touch: Touch }
            Internal("gap"), Scalar, LENGTH, Arguments;
        /// the velocity of the touching point over its support
        Slip { touch: Touch }
            Asked("slip(foot)"), Spatial, LENGTH.seconds(-1), Speeds;
        /// the slip along each direction of the surface
        Skid { touch: Touch }
            Internal("skid"), Spatial, LENGTH.seconds(-1), Speeds;
        /// the tangential force of a contact or a rough constraint
        Friction { of: Friction }
            Asked("friction(foot)"), Spatial, WORK.metres(-1), Multipliers;
        /// the energy in a spring
        Stored { spring: Spring }
            Internal("stored"), Scalar, ENERGY, Arguments;
        /// the dissipation function of a spring's damper
        Dissipated { spring: Spring }
            Internal("dissipated"), Scalar, ENERGY.seconds(-1), Speeds;
        /// the pull of a spring and its damper
        Elastic { spring: Spring }
            Internal("elastic"), Scalar, WORK.per(&[0]), Speeds;
        /// the moments of inertia of a uniform body, for each unit of its mass
        Gyration { outline: Outline }
            Internal("gyration"), Axial, PURE.metres(2), Arguments;
    }

    Momenta {
        /// the centre of mass of all particles and bodies
        CentreOfMass
            Asked("centre_of_mass"), Spatial, LENGTH, AllPositions;
        /// the total momentum of all particles and bodies
        Linear
            Asked("linear_momentum"), Spatial, PURE.joules(1).metres(-1).seconds(1), WholeState;
        /// the angular momentum about a point, of the system or of one body
        Angular { of: Option<BodyId>, about: Location }
            Asked("angular_momentum((0, 0))` or `angular_momentum(disc, (0, 0))"), Axial, PURE.joules(1).seconds(1), WholeState;
    }

    Structural {
        /// an entry of DG
        Jacobian { constraint: ConstraintId, coordinate: Name }
            Asked("jacobian(rod, x)"), Each, PURE.times(&[0]).per(&[1]), Configuration;
        /// an entry of C = DG M⁻¹ DGᵀ
        Gram { row: ConstraintId, column: ConstraintId }
            Asked("gram(rod, plane)"), Scalar, PURE.joules(-1).seconds(-2).times(&[0, 1]), AllPositions;
        /// an entry of DG M⁻¹ F
        Pull { constraint: ConstraintId }
            Internal("pull"), Scalar, PURE.seconds(-2).times(&[0]), WholeState;
        /// the rank of DG on the constraints
        Rank
            Asked("rank"), Scalar, PURE, Structure;
        /// the number of coordinates less the rank of DG
        Dof
            Asked("dof"), Scalar, PURE, Structure;
    }

    Reactions {
        /// a constraint's entry of Λ
        Multiplier { constraint: ConstraintId }
            Asked("multiplier(rod)"), Each, WORK.per(&[0]), Multipliers;
        /// the force of all constraints, or of one, on a body or a coordinate
        Reaction { of: Option<Vec<ConstraintId>>, on: Subject }
            Asked("reaction(bob)` or `reaction(rod, bob)"), Vector(1), WORK.per(&[1]), Multipliers;
        /// the force of a constraint along its gradient
        Normal { constraint: ConstraintId, on: Vec<Subject> }
            Asked("normal(floor)` or `normal(floor, block)"), Scalar, WORK.per(&[1]), Multipliers;
        /// the pull of a constraint
        Tension { constraint: ConstraintId, on: Vec<Subject> }
            Asked("tension(rod)` or `tension(rod, bob)"), Scalar, WORK.per(&[1]), Multipliers;
        /// the power of all reactions
        Power
            Asked("power"), Scalar, PURE.joules(1).seconds(-1), Dynamics;
    }

    Energy {
        /// the kinetic energy K
        Kinetic
            Asked("kinetic"), Scalar, ENERGY, WholeState;
        /// the potential energy U
        Potential
            Asked("potential"), Scalar, ENERGY, AllPositions;
        /// L = K − U
        Lagrangian
            Asked("lagrangian"), Scalar, ENERGY, WholeState;
        /// K + U
        Total
            Asked("energy"), Scalar, ENERGY, WholeState;
        /// Σ q′ ∂L/∂q′ − L over the chart's coordinates
        Jacobi
            Asked("jacobi"), Scalar, ENERGY, ChartState;
        /// the derivative of L by a coordinate's speed
        Momentum { of: Variation }
            Asked("momentum(θ)"), Scalar, ENERGY.seconds(1).per(&[0]), WholeState;
        /// the virtual work of all applied forces for each unit of a coordinate
        GeneralizedForce { along: Variation }
            Asked("generalized_force(θ)"), Scalar, WORK.per(&[0]), Loads;
        /// an entry of M
        Mass { row: Name, column: Name }
            Internal("mass"), Scalar, ENERGY.seconds(2).per(&[0, 1]), WholeState;
        /// an entry of F, with the inertial terms of a varying M
        Force { coordinate: Name }
            Internal("force"), Scalar, WORK.per(&[0]), Loads;
    }

    Mechanisms {
        /// an entry of the mass matrix in the independent speeds
        Inertia { row: Operand, column: Operand }
            Internal("inertia"), Scalar, ENERGY.per(&[0, 1]), ChartState;
        /// what the mass matrix times the rates of those speeds comes to
        Forcing { along: Operand }
            Internal("forcing"), Scalar, WORK.seconds(-1).per(&[0]), Dynamics;
        /// the Christoffel symbols of the mass matrix, times the speeds
        Coriolis { row: Operand, column: Operand }
            Internal("coriolis"), Scalar, ENERGY.seconds(-1).per(&[0, 1]), ChartState;
        /// the generalised force that must be added, for the accelerations to be what they are
        Effort { along: Operand }
            Internal("effort"), Scalar, WORK.seconds(-1).per(&[0]), Dynamics;
        /// the force of its parent on a frame or a body and all that it carries
        JointForce { on: Mounted }
            Asked("joint_force(link)"), Spatial, WORK.metres(-1), Dynamics;
        /// the moment that goes with that force, about the origin of the frame or the centre of the body
        JointMoment { on: Mounted }
            Asked("joint_moment(link)"), Axial, WORK, Dynamics;
    }

    Equilibrium {
        /// the squared frequencies of small oscillations, lowest first
        Modes { about: Steady }
            Asked("modes(θ₁ = 0, θ₂ = 0)"), List(0), PURE.seconds(-2), Linearisation;
        /// the shape of each mode, as a row whose first entry that is not zero is 1
        ModeShapes { about: Steady }
            Asked("mode_shapes(θ₁ = 0, θ₂ = 0)"), Matrix(0), PURE.times(&[0]), Linearisation;
        /// M in M ξ″ + D ξ′ + K ξ = 0
        MassMatrix { about: Steady }
            Asked("mass_matrix(θ = 0)"), Matrix(0), PURE.times(&[0]), Linearisation;
        /// D in M ξ″ + D ξ′ + K ξ = 0
        Damping { about: Steady }
            Asked("damping(θ = 0)"), Matrix(0), PURE.times(&[0]), Linearisation;
        /// K in M ξ″ + D ξ′ + K ξ = 0
        Stiffness { about: Steady }
            Asked("stiffness(θ = 0)"), Matrix(0), PURE.times(&[0]), Linearisation;
        /// the monic characteristic polynomial of the linearised motion, less its factors of s
        Characteristic { variable: Operand, about: Steady }
            Asked("characteristic(s, θ = 0)"), Scalar, PURE.times(&[1]), Linearisation;
        /// the greatest real part among the roots of the characteristic polynomial
        Growth { about: Steady }
            Asked("growth(θ = 0)"), Scalar, PURE.seconds(-1), Linearisation;
        /// 1 where small departures from a state do not grow, and otherwise 0
        Stable { about: Steady }
            Asked("stable(θ = 0)"), Scalar, PURE, Linearisation;
        /// 1 where a state is one of rest or of steady motion, and otherwise 0
        Balance { about: Steady }
            Asked("equilibrium(θ = 0)"), Scalar, PURE, Linearisation;
        /// the eigenvalues of a symmetric matrix, lowest first
        Eigenvalues { of: Square }
            Asked("eigenvalues(K)"), List(0), PURE.times(&[0]), Linearisation;
    }

    Matrices {
        /// the determinant
        Determinant { of: Square }
            Asked("det(M)"), Scalar, PURE.times(&[0]), Entries;
        /// the inverse of a matrix
        Inverse { of: Square }
            Asked("inverse(M)"), Matrix(0), PURE.times(&[0]), Entries;
    }

    Canonical {
        /// Σ p q′ − L, in coordinates and momenta
        Hamiltonian
            Asked("hamiltonian"), Scalar, ENERGY, Dependence::Momenta;
        /// Σ p φ′ − L over these coordinates, in their momenta and the other speeds
        Routhian { over: Coordinates }
            Asked("routhian(φ)"), Scalar, ENERGY, Dependence::Momenta;
        /// the potential in which the coordinates that are not ignorable move
        EffectivePotential
            Asked("effective_potential"), Scalar, ENERGY, Dependence::Momenta;
        /// the Poisson bracket
        Poisson { left: Operand, right: Operand }
            Asked("poisson(A, B)"), Scalar, PURE.joules(-1).seconds(-1).times(&[0, 1]), ChartState;
        /// the charge of a symmetry, which changes these coordinates by these amounts
        Noether { of: Operands, by: Operands }
            Asked("noether((x, y), (-y, x))"), Scalar, PURE.times(&[0]), ChartState;
        /// the derivative by the momentum of a coordinate, with those of `held` fixed
        ByMomentum { of: Operand, by: Name, held: Coordinates }
            Internal("by_momentum"), Scalar, PURE.joules(-1).seconds(-1).times(&[0, 1]), ChartState;
        /// any other derivative with those momenta fixed
        AtMomenta { of: Operand, by: Operand, held: Coordinates }
            Internal("at_momenta"), Scalar, PURE.times(&[0]).per(&[1]), ChartState;
    }

    Roots {
        /// the one solution of an equation
        Solve { equation: Equation, unknown: Unknown }
            Asked("solve(N = 0, cos θ)"), Scalar, PURE.times(&[1]), Solution;
        /// the one solution of several equations, or the solution nearest a guess
        Simultaneous { problem: Problem }
            Internal("solve"), Vector(0), PURE, Solution;
        /// the distinct real solutions of an equation, lowest first
        Solutions { equation: Equation, unknown: Unknown }
            Asked("solutions(θ'' = 0, θ)"), Open, PURE.times(&[1]), Solution;
        /// every state of rest, lowest first
        Equilibria
            Asked("equilibria"), Open, PURE, Linearisation;
    }

    Calculus {
        /// the Taylor polynomial up to this power, about 0 or the value given
        Series { of: Operand, about: Expansion, order: Order }
            Asked("series(E, x, 4)` or `series(E, x = a, 4)"), Scalar, PURE.times(&[0]), Solution;
        /// the limit from within the assumed range; by `t`, along the motion
        Limit { of: Operand, at: Expansion }
            Asked("limit(E, x = 0)` or `limit(E, t = ∞)"), Scalar, PURE.times(&[0]), Solution;
        /// the definite integral; by `t`, along the motion
        Integral { of: Operand, over: Over, from: End, to: End }
            Asked("integral(E, x, a, b)"), Scalar, PURE.times(&[0, 1]), Solution;
        /// the supremum over the range of a variable, or over the motion
        Maximum { of: Operand, over: Option<Over> }
            Asked("maximum(E, x)` or `maximum(E)"), Scalar, PURE.times(&[0]), Solution;
        /// the infimum over the range of a variable, or over the motion
        Minimum { of: Operand, over: Option<Over> }
            Asked("minimum(E, x)` or `minimum(E)"), Scalar, PURE.times(&[0]), Solution;
        /// the value of a variable, or the first instant, at which the maximum is reached
        Argmax { of: Operand, over: Option<Over> }
            Asked("argmax(E, x)` or `argmax(E)"), Scalar, PURE.times(&[1]), Solution;
        /// the same for the minimum
        Argmin { of: Operand, over: Option<Over> }
            Asked("argmin(E, x)` or `argmin(E)"), Scalar, PURE.times(&[1]), Solution;
        /// the time in which the coordinate that is not ignorable repeats
        Period
            Asked("period"), Scalar, PURE.seconds(1), Solution;
        /// the mean over one period
        Average { of: Operand }
            Asked("average(kinetic)"), Scalar, PURE.times(&[0]), Solution;
        /// a function of the state as one of time and the initial values
        InTime { of: Operand }
            Internal("in_time"), Scalar, PURE.times(&[0]), Solution;
        /// the first or the nth instant after the start at which an equation holds
        When { equation: Equation, count: Option<Order> }
            Asked("when(y = 0)` or `when(y = 0, 2)"), Scalar, PURE.seconds(1), Solution;
        /// what is left of a motion once its transients have died
        Lasting { of: Operand }
            Asked("steady(x)"), Scalar, PURE.times(&[0]), Solution;
        /// half the range of that
        Amplitude { of: Operand }
            Asked("amplitude(x)"), Scalar, PURE.times(&[0]), Solution;
    }

    Phases {
        /// 1 while a constraint that can open is closed, and otherwise 0
        Closed { of: IntermittentId }
            Asked("closed(floor)"), Scalar, PURE, Dependence::Phase;
        /// 1 while it is open, and otherwise 0
        Opened { of: IntermittentId }
            Asked("open(floor)"), Scalar, PURE, Dependence::Phase;
        /// 1 while a contact with friction does not slip, and otherwise 0
        Stuck { of: IntermittentId }
            Asked("stuck(foot)"), Scalar, PURE, Dependence::Phase;
    }

    Impacts {
        /// a value just after an impact or a blow, in the state just before it
        After { cause: Cause, of: Operand }
            Asked("after(floor, E)"), Scalar, PURE.times(&[1]), Impact;
        /// the integral of a reaction over an impact or a blow
        Impulse { cause: Cause, of: Operand }
            Asked("impulse(floor, normal(floor))"), Scalar, PURE.seconds(1).times(&[1]), Impact;
    }

    Restricted {
        /// an expression under values of its own
        Where { of: Operand, values: Values }
            Internal("where"), Scalar, PURE.times(&[0]), Solution;
    }
}
