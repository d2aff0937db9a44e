#include "facts/lexicon.h"

#include <algorithm>
#include <array>
#include <ranges>

#include "base/text_map.h"

namespace keepstone {
namespace {

struct Listing {
  Lexical is;
  std::string_view words;
};

constexpr auto kListings = std::to_array<Listing>({
    {Lexical::determiner,
     "a all an another any both each either enough every few less lots many more most much "
     "neither no other own plenty same several some such that the these this those"},
    {Lexical::possessive, "her his its my our their your"},
    {Lexical::pronoun,
     "anybody anyone anything everybody everyone everything he hers herself him himself i it "
     "itself me mine myself nobody none nothing others ours ourselves she somebody someone "
     "something theirs them themselves they u us we what whatever which who whoever whom whose "
     "y'all ya you yours yourself yourselves"},
    {Lexical::preposition,
     "about above across after against along among around as at before behind below beside "
     "besides between beyond by despite down during except for from in inside into like near "
     "of off on onto out outside over past per since than through throughout till to toward "
     "towards under until up upon via with within without"},
    {Lexical::conjunction,
     "although and because but cause cuz how if nor or plus so though unless when whenever "
     "where whereas wherever whether while why"},
    {Lexical::auxiliary,
     "am are be been being can cannot could did do does gonna gotta had has have having is may "
     "might must shall should wanna was were will would"},
    {Lexical::adverb,
     "abroad actually afterwards again ago ahead almost alone along already also always "
     "anymore anytime anywhere apart aside away back currently earlier else even ever "
     "everywhere far finally first forever forward further here however indoors instead just "
     "kinda lately later longer maybe meanwhile never not now nowadays nowhere often once "
     "online only otherwise outdoors overall perhaps pretty quite rather really recently "
     "someday sometime sometimes somewhere soon sorta still super then there together too "
     "twice usually very well yet"},
    {Lexical::interjection,
     "ah alright anyway anyways aw aww awww btw bummer bye cheers congrats congratulations "
     "dear fyi goodbye gosh hah haha hello hey hi hmm lol nah nope oh ok okay omg oof ooh ouch "
     "phew please sorry thank thanks thx ugh uh um whoa woah woohoo wow yay yea yeah yep yes "
     "yum yup"},
    {Lexical::verb,
     "accept achieve add admire adopt adore afford agree aim allow announce appear apply "
     "appreciate arrange arrive ask assist attend avoid bake become begin believe belong bet "
     "book borrow break bring build buy call cancel care carry catch celebrate change chase "
     "chat check cherish choose clean climb close coach collect come commute compete complete "
     "connect consider continue cook cost cover crash create cut dance deal decide deploy "
     "describe deserve design develop diagnose die discover discuss dislike donate draw dream "
     "drink drive drop earn eat embrace encourage end enjoy enrol enroll ensure expand expect "
     "experiment explain explore express face fail fall feed feel fight figure fill find "
     "finish fix fly focus follow forget gain get give go grab graduate grow guess handle hang "
     "happen hate head hear help hike hire hit hold hope host hurt imagine improve include "
     "increase injure inspire install intend introduce invest invite involve join jump keep "
     "know land last launch lead learn leave lend let like listen live look lose love maintain "
     "make manage marry matter mean meet mention migrate miss motivate move name need note "
     "notice offer open order organise organize overcome own paint participate pass pay "
     "perform pick plan plant play practice practise prefer prepare present promise promote "
     "provide publish pull pursue push put quit raise reach read realise realize receive "
     "recommend record recover reduce reflect relax release relocate rely remember remind "
     "remove rent repair replace require rescue research resign retire return ride run save "
     "say score search see seek seem sell send serve set settle share ship shoot show sign "
     "sing sit sleep smoke sound speak spend spread stand start stay steal stick stop store "
     "struggle study succeed suffer suggest support suppose swim switch take talk teach tell "
     "tend test think throw touch track train travel treat trust try turn understand unwind "
     "update upgrade use value visit volunteer wait wake walk want wash watch wear weigh win "
     "wish wonder work worry write"},
    {Lexical::adjective,
     "able active actual additional alive amazed amazing annual authentic aware awesome awful "
     "bad beautiful best better big bigger biggest black blue brave breathtaking brief bright "
     "brilliant broad brown busy calm calming captivating caring casual certain challenging "
     "cheap classic clear close cold comforting common cool cosy cozy crazy creative crucial "
     "curious current cute daily dark dead deep delicious different difficult diverse eager "
     "early easier easy elder eldest emotional empowering encouraging entire epic essential "
     "excellent exciting expensive extra fair fantastic fascinating fast favorite favourite "
     "final fine former free fresh friendly fulfilling full fun funny general gentle glad good "
     "gorgeous grand gray great green grey half handy hard harder healthy heartwarming heavy "
     "hectic high higher hot huge humbling ideal important incredible initial inspiring "
     "intense interested interesting keen key kind large last late latest little live local "
     "lonely long lovely loving low lucky magical main major mental middle modern monthly "
     "motivating natural nearby neat new newest next nice normal old older oldest open orange "
     "original particular perfect personal physical pink popular positive possible potential "
     "precious previous professional proper psyched pumped purple quick quiet rare ready real "
     "recent red refreshing regular relaxing rewarding rich right rough safe satisfying scary "
     "second serious short sick similar simple single slow small smart smooth social soft "
     "solid special specific stoked strange strong stronger stunning sure surreal sweet tall "
     "terrible therapeutic third thrilling tiny top total tough traditional true unique unreal "
     "upcoming uplifting usual various vibrant vintage virtual vital warm weekly weird white "
     "whole wide wild wonderful worse worst worth wrong yellow young younger youngest yummy"},
    {Lexical::vague,
     "ability accomplishment achievement act action activity addition adventure advice amount "
     "answer appreciation approach area aspect atmosphere attention attitude awareness balance "
     "base basis beauty beginning benefit bit blast blessing bond bonus boost bottom break "
     "buddy bunch care case cause challenge chance change chapter chat cheer choice comfort "
     "comment commitment concept concern confidence connection content context conversation "
     "couple courage creativity deal decision dedication depth desire detail determination "
     "difference difficulty direction discussion doubt dream drive dude edge effect effort "
     "element emotion encouragement end energy enthusiasm environment escape event example "
     "excitement experience eye face fact factor faith fan feature feedback feeling field "
     "focus folk form freedom front fulfillment future gal game-changer go goal gratitude "
     "ground growth guidance guy hand happiness head heart help highlight hope hug hurdle idea "
     "image imagination impact importance improvement influence info information insight "
     "inspiration instance interest issue item journey joy kick kind kindness knowledge lack "
     "laugh lesson level life light line list load look lot love luck magic man matter mean "
     "meaning memory mess message method milestone mind mindset mission mix moment mood "
     "motivation name need news note number object obstacle one opinion opportunity option "
     "order outcome outlet outlook pace pair part passion path pattern peace people period "
     "person perspective photo pic picture piece place plan pleasure point positivity "
     "possibility potential power presence pressure priority problem process progress purpose "
     "push quality question range reaction reality reason recommendation regard reminder "
     "resilience resource response rest result reward ride risk rock role rush satisfaction "
     "scene self sense session set setback shape share shot side sight sign situation skill "
     "smile solution sort soul source space spark speaker spirit spot start state step story "
     "strategy strength struggle stuff style subject success suggestion support surprise task "
     "taste technique term thing thought thrill tip ton topic touch track trouble try turn "
     "type understanding update use user value variety version vibe view vision voice way "
     "while wonder word world"},
    {Lexical::time,
     "afternoon apr april aug august autumn date day dec decade december evening feb february "
     "fortnight fri friday hour jan january jul july jun june march may midnight minute mon "
     "monday month morning night noon nov november oct october pm saturday season sep sept "
     "september spring summer sunday thu thur thurs thursday time today tomorrow tonight tue "
     "tues tuesday wed wednesday week weekday weekend winter year yesterday"},
    {Lexical::kin,
     "aunt auntie baby boss boyfriend brother brother-in-law child classmate co-founder "
     "co-worker cofounder colleague cousin coworker dad daddy daughter ex family father "
     "father-in-law fiance fiancee fiancé fiancée flatmate friend girlfriend godfather "
     "godmother grandad grandchild granddaughter grandfather grandma grandmother grandpa "
     "grandparent grandson granny housemate husband kid landlady landlord mama manager mentor "
     "mom mommy mother mother-in-law mum nan neighbor neighbour nephew niece pal papa parent "
     "partner roommate sibling sister sister-in-law son spouse stepdaughter stepfather "
     "stepmother stepson teammate toddler twin uncle wife"},
    {Lexical::animal,
     "beagle bird budgie bulldog bunny cat chihuahua collie corgi dachshund dog doggo ferret "
     "gecko gerbil goat goldfish greyhound hamster horse husky kitten kitty lab labrador "
     "lizard parrot pet pony poodle pug pup puppy rabbit retriever shepherd snake spaniel "
     "tabby terrier tortoise turtle whippet"},
    {Lexical::job,
     "accountant actor actress analyst architect artist assistant attorney author baker banker "
     "barista bartender biologist builder carpenter cashier chef chemist clerk coach "
     "consultant contractor cook counsellor counselor dentist designer developer director "
     "doctor driver economist editor electrician engineer entrepreneur farmer firefighter "
     "founder freelancer gardener gp hairdresser illustrator instructor intern journalist "
     "lawyer lecturer librarian manager marketer mechanic midwife musician nurse officer "
     "paramedic pharmacist photographer physician physicist physio physiotherapist pilot "
     "plumber professor programmer psychiatrist psychologist receptionist researcher scientist "
     "soldier solicitor specialist student surgeon teacher technician therapist trainer "
     "translator tutor vet veterinarian waiter waitress worker writer"},
    {Lexical::work,
     "api app backend business career client codebase college company contract customer "
     "database deadline degree deployment dissertation employee employer exam framework "
     "frontend internship interview investor job library meeting monorepo office pipeline "
     "production project promotion release repo repository resume salary school server service "
     "shift staging startup thesis university work"},
    {Lexical::health,
     "adhd allergic allergy anaemia anemia ankle antibiotic arthritis asthma asthmatic autism "
     "blood cancer celiac cholesterol chronic clinic coeliac dentist depression diabetes "
     "diabetic diagnose diagnosis diet disease disorder doctor dose eczema epilepsy epileptic "
     "epipen gastritis health hospital hypertension illness inhaler injure injury insomnia "
     "insulin intolerance intolerant knee medication medicine mg migraine penicillin physio "
     "physiotherapy pregnancy pregnant prescription smoke smoking sober surgery symptom "
     "therapist therapy vaccine"},
    {Lexical::ailment,
     "cold cough covid fever flu hangover headache hungover jetlag nausea nauseous sick sore "
     "sprain toothache unwell"},
    {Lexical::pursuit,
     "acting adoption archery art astronomy baking ballet baseball basketball beekeeping "
     "biking birdwatching blogging bouldering bowling boxing budgeting calligraphy camping "
     "canoeing chess climbing coding coffee composting cooking counseling counselling crafting "
     "cricket crochet cycling dance dancing diving drawing embroidery exercise fashion "
     "filmmaking fishing fitness football gaming gardening golf hiking hockey hunting "
     "investing jazz jogging journaling judo karate kayaking kickboxing knitting marathon "
     "marketing meditation mentoring music networking painting parenting photography pilates "
     "poetry politics pottery programming quilting reading recycling rowing rugby running "
     "sailing screenwriting sculpting sewing shopping singing skateboarding skating skiing "
     "snorkeling snowboarding soccer surfing swimming taekwondo teaching tennis training "
     "travel traveling travelling volleyball volunteering wedding weightlifting woodworking "
     "writing yoga"},
    {Lexical::feeling,
     "afraid angry anxious ashamed bored bummed burnt depressed devastated disappointed "
     "drained ecstatic elated embarrassed excited exhausted frustrated furious grateful grief "
     "grieve guilty happy heartbroken homesick hopeful hopeless jealous lonely miserable "
     "nervous overjoyed overwhelmed proud relieved sad scared stressed terrified thankful "
     "thrilled tired upset worried"},
    {Lexical::liking,
     "adore detest dislike enjoy fan favorite favourite fond hate like love prefer preference"},
    {Lexical::milestone,
     "adopt adoption born diagnose die divorce divorced engaged fire found funeral graduate "
     "hire launch married marry move pregnant promote promotion publish quit relocate resign "
     "retire transition wedding win"},
    {Lexical::place_name,
     "africa alaska america amsterdam angeles antarctica argentina arizona asia athens atlanta "
     "australia austria bali bangkok bangladesh barcelona beijing belgium berlin boston brazil "
     "britain brussels budapest bulgaria cairo california canada chicago chile china colombia "
     "colorado copenhagen croatia cuba czechia delhi denmark denver detroit dubai dublin "
     "edinburgh egypt england estonia ethiopia europe finland florida france francisco germany "
     "ghana glasgow greece hawaii helsinki hungary iceland india indonesia iran iraq ireland "
     "israel istanbul italy jamaica japan kenya korea kyoto lagos latvia lisbon lithuania "
     "london madrid malaysia manchester melbourne mexico miami michigan milan montreal morocco "
     "moscow mumbai munich nairobi nepal netherlands nigeria norway nyc ohio oregon osaka oslo "
     "pakistan paris peru philippines poland portland portugal prague rio romania rome russia "
     "scotland seattle seoul serbia shanghai singapore slovakia slovenia spain stockholm "
     "sweden switzerland taiwan tanzania texas thailand tokyo toronto turkey uk ukraine usa "
     "utah vancouver venice vienna vietnam wales warsaw york zurich"},
    {Lexical::demonym,
     "african american arabic asian australian brazilian british canadian chinese dutch "
     "english european french german greek indian irish italian japanese korean mediterranean "
     "mexican polish portuguese russian scottish spanish swedish swiss thai turkish vietnamese"},
    {Lexical::place_word,
     "avenue bay beach bridge canyon castle city coast county desert falls forest island "
     "islands lake las los mount mountain mountains mt park river road san santa square street "
     "tower town trail valley"},
    {Lexical::organisation_word,
     "academy agency amazon association bank center centre church clinic club co college "
     "company corp corporation council foundation gmbh google group hospital ibm inc institute "
     "labs llc ltd microsoft ministry museum nasa netflix nhs school society studio studios "
     "university"},
    {Lexical::honorific, "aunt auntie dr grandma grandpa miss mr mrs ms prof professor sir uncle"},
    {Lexical::tool,
     "aws cmake debian django docker emacs fastapi git github gitlab golang graphql javascript "
     "kafka kotlin kubernetes linux macos mongodb mysql neovim nginx npm pnpm postgres "
     "postgresql pytest python redis sqlite terraform typescript ubuntu vim vscode"},
});

}  // namespace

bool WordClasses::has_any(std::initializer_list<Lexical> some) const {
  return std::ranges::any_of(some, [&](Lexical one) { return has(one); });
}

WordClasses classes_of(std::string_view word) {
  static const TextMap<WordClasses> known = [] {
    TextMap<WordClasses> all;
    for (const auto& [is, words] : kListings) {
      for (const auto listed : std::views::split(words, ' '))
        all[std::string(std::string_view(listed))].add(is);
    }
    return all;
  }();
  const auto found = known.find(word);
  return found == known.end() ? WordClasses() : found->second;
}

}  // namespace keepstone
